// The comparison page: short addresses from its form, and choices that hold from one page of the table to the next.
const form = document.querySelector("#filters");
const untouched = (select) => select.selectedOptions?.[0].defaultSelected ?? true;
// What the page chose by itself stays out of the address, so that it is chosen anew for other results.
const implied = (name) => form.elements[name]?.dataset?.implied !== undefined && untouched(form.elements[name]);
const fields = () => [...new FormData(form)].filter(([name, value]) => value && !implied(name));
const picks = () => fields().filter(([name]) => name === "pick").map(([, id]) => id);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  // Rows of one group cannot be set beside those of another.
  const moved = !untouched(form.elements.group);
  const query = new URLSearchParams(fields().filter(([name]) => !(moved && ["pick", "base", "bold"].includes(name))));
  const anchor = event.submitter?.dataset.anchor;
  location.assign(`?${query}${anchor ? `#${anchor}` : ""}`);
});

function setField(link, name, values) {
  const query = new URLSearchParams(link.search);
  query.delete(name);
  for (const value of values) query.append(name, value);
  link.search = query;
}

function showChoices() {
  const [chosen, status] = [picks(), document.querySelector("#chosen")];
  if (!status) return;
  const bold = [form.elements.bold.value].filter(Boolean);
  for (const link of document.querySelectorAll("main :is(.pager, thead, .tabs) a[href*='#']")) {
    setField(link, "pick", chosen);
    setField(link, "bold", bold);
  }
  for (const link of document.querySelectorAll("[data-takes-bold]")) setField(link, "bold", bold);
  const tooMany = chosen.length > Number(status.dataset.most);
  status.textContent = chosen.length ? `${chosen.length} chosen${tooMany ? `; at most ${status.dataset.most} fit side by side` : ""}` : "";
  status.classList.toggle("bad", tooMany);
}

document.addEventListener("change", showChoices);
// Also after Back, when the browser has restored the boxes.
addEventListener("pageshow", showChoices);
showChoices();
