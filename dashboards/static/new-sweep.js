// Shows the form's sweep as a file and a command, asks the service what it would cost, and submits it.
import { call, callOnce, signInLink } from "./requests.js";
import { fieldNamed, form, put, query, restore, reveal, sweep } from "./sweep-fields.js";
import { clearRemarks, inWords, ownProblems, remark } from "./sweep-remarks.js";

const PAUSE_MS = 250;
const RETRY_MS = 3000;

const byId = (id) => document.getElementById(id);
const show = (id, text) => (byId(id).textContent = text);
const item = (text, className = "") => Object.assign(document.createElement("li"), { textContent: text, className });
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const submit = byId("submit");

function yaml(value) {
  if (Array.isArray(value)) return `[${value.map(yaml).join(", ")}]`;
  if (typeof value === "object") return `{${Object.entries(value).map(([key, item]) => `${yaml(key)}: ${yaml(item)}`).join(", ")}}`;
  return /^(?!null$)\w[\w.-]*$/i.test(value) ? value : JSON.stringify(value);
}

function showAsText(fields) {
  const line = ([name, value]) => (name === "matrix" ? `matrix:${value.map((block) => `\n  - ${yaml(block)}`).join("")}` : `${name}: ${yaml(value)}`);
  show("yaml", Object.entries(fields).map(line).join("\n"));
  const token = "token" in byId("curl").dataset ? ' -H "Authorization: Bearer $MONTBENCH_TOKEN"' : "";
  show("curl", `curl ${location.origin}${form.dataset.api}/sweeps -d '${JSON.stringify(fields).replaceAll("'", "'\\''")}'${token}`);
}

// A line of the summary. One that is about a field leads to it.
function summaryLine({ kind, text, field }) {
  const line = item(text, kind);
  if (field) {
    const label = Object.assign(document.createElement("button"), { type: "button", className: "plain", textContent: field.dataset.label });
    label.addEventListener("click", () => field.querySelector("input, select").focus());
    line.prepend(label, ": ");
  }
  return line;
}

function showOutcome(heading, lines, jobs = []) {
  show("preview", heading);
  byId("detail").replaceChildren(...lines.map(summaryLine));
  byId("jobs").replaceChildren(...jobs.map((title) => item(title)));
}

function showProblems(problems) {
  clearRemarks();
  showOutcome("This cannot be submitted yet", remark(problems, "mistake"));
}

function showCounts(answer) {
  const kinds = { new: "new", partly_cached: "partly cached", cached: "cached", too_large: "too large for the part" };
  const counts = Object.entries(kinds).filter(([key]) => answer[key]).map(([key, words]) => `${answer[key]} ${words}`);
  clearRemarks();
  const lines = remark(answer.warnings, "caution");
  const reasons = [...new Set(answer.skipped.map((point) => inWords(point.reason)))];
  if (reasons.length) lines.push({ kind: "caution", text: `${count(answer.skipped.length, "combination")} skipped: ${reasons.slice(0, 3).join(" ")}` });
  const more = answer.jobs - answer.titles.length;
  showOutcome(`${count(answer.jobs, "job")}: ${counts.join(", ")}`, lines, [...answer.titles, ...(more ? [`and ${more} more`] : [])]);
}

let asked = 0;
let timer;

async function preview() {
  const turn = ++asked;
  if (ownProblems().length) return showProblems(ownProblems());
  const answer = await call(`${form.dataset.api}/sweeps/preview`, { body: JSON.stringify(sweep()) }).catch((error) => error);
  if (turn !== asked) return;
  submit.disabled = answer instanceof Error;
  if (!submit.disabled) return showCounts(answer);
  if (answer.problems.length) return showProblems(answer.problems);
  clearRemarks();
  showOutcome("This cannot be submitted yet", [{ kind: "mistake", text: answer.message }]);
  if (answer.unanswered || answer.status === 503) timer = setTimeout(preview, RETRY_MS);
}

function update() {
  reveal();
  showAsText(sweep());
  // What was counted is no longer what would be sent.
  asked++;
  submit.disabled = byId("refusal").hidden = true;
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE_MS);
  for (const link of document.querySelectorAll("a[href*='/sign-in?']")) link.href = signInLink().href;
}

// The widths and the part that the form starts with are only suggestions, which give way to a choice that implies others.
const touched = new Set();

function giveWay(control) {
  touched.add(control.name);
  const { n_bits, k } = form.elements;
  const chosen = [...form.querySelectorAll("[name=algorithm]:checked")];
  const ownWidth = control.name === "modulus" || (chosen.length && chosen.every((box) => "fixed" in box.dataset));
  for (const width of [n_bits, k]) {
    if (ownWidth && !touched.has(width.name)) width.value = "";
  }
  if (control.id === "board" && !touched.has("device")) takePartOf(control);
}

function takePartOf(boards) {
  const part = boards.selectedOptions[0].dataset.device;
  if (!part) return;
  for (const control of form.elements.device) control.type === "checkbox" ? (control.checked = false) : (control.value = "");
  put(fieldNamed("device"), part);
}

form.addEventListener("input", (event) => {
  giveWay(event.target);
  reveal();
  history.replaceState(null, "", `?${query()}`);
  update();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  submit.disabled = true;
  try {
    location.assign(`/sweeps/${(await callOnce(`${form.dataset.api}/sweeps?jobs=false`, { body: JSON.stringify(sweep()) })).id}`);
  } catch (error) {
    if (error.problems.length) return showProblems(error.problems);
    show("refusal", `${error.message} ${error.unanswered ? "It is safe to press Submit again: that makes no second sweep." : ""}`);
    if (error.status === 401) byId("refusal").append(signInLink());
    submit.disabled = byId("refusal").hidden = false;
  }
});

const given = new URLSearchParams(location.search);
const ignored = restore(given);
for (const name of given.keys()) touched.add(name);
if (!given.get("device")) {
  form.querySelector("[name=device][checked]").checked = true;
  takePartOf(byId("board"));
}
byId("ignored").hidden = !ignored.length;
show("ignored", `The form has no place for this part of its address, and leaves it out: ${ignored.join(", ").slice(0, 300)}`);
// Also after Back, which may bring the page out of the browser's memory with Submit still off.
addEventListener("pageshow", update);
update();
