// Sends the chosen bundle under the lab's name.
import { call } from "./requests.js";

const form = document.querySelector("#add-bundle");
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { lab, file } = Object.fromEntries(new FormData(form));
  try {
    await call(`${form.action}?${new URLSearchParams({ lab })}`, { body: file });
    location.reload();
  } catch (error) {
    Object.assign(form.querySelector("[role=alert]"), { textContent: error.message, hidden: false });
  }
});
