// Sends a file of published rows, and then shows those rows under a word on what has changed.
import { call, signInLink } from "./requests.js";

function notice(text, className) {
  return Object.assign(document.createElement("p"), { className, textContent: text });
}

// Loading the page anew would lose the confirmation, so its content is replaced.
async function show(url, message) {
  const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  document.querySelector("main").replaceWith(page.querySelector("main"));
  history.replaceState(null, "", url);
  const told = document.querySelector("#told");
  told.append(notice(message, "notice"));
  told.scrollIntoView({ block: "center" });
}

async function add(sent) {
  const button = sent.querySelector("button");
  document.querySelector("#refusal")?.remove();
  button.disabled = true;
  try {
    const query = sent.elements.replace.checked ? "?replace=true" : "";
    const { message, sources } = await call(sent.getAttribute("action") + query, { body: sent.elements.file.files[0] });
    const url = sources.length === 1 ? `?${new URLSearchParams({ source: sources[0] })}` : location.href;
    // The rows are stored by now, whether or not the page can be fetched.
    await show(url, message).catch(() => sent.after(notice(message, "notice")));
  } catch (error) {
    const refusal = Object.assign(notice(`${error.message} `, "notice failed"), { id: "refusal", role: "alert" });
    if (error.status === 401) refusal.append(signInLink());
    sent.after(refusal);
  } finally {
    button.disabled = false;
    // A browser refuses to send a file that has changed since it was chosen.
    sent.elements.file.value = "";
  }
}

document.addEventListener("submit", (event) => {
  if (event.target.id !== "add-rows") return;
  event.preventDefault();
  add(event.target);
});
