// What every page does: buttons that call the API, short URLs from forms, and following work that is under way.
//
// A form with `data-action` sends its fields to that URL, by `data-method` or POST. The page is then loaded again, or
// with `data-then` that path and the answer's id. With `data-confirm`, that question is asked first.
import { callOnce, signInLink } from "./requests.js";

const REFRESH_MS = 2000;
const PATIENCE_MS = 20_000;

const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

// The latest refusal, which is shown for as long as the page has the form that met it.
let complaint;
let acting = false;

function showComplaint() {
  document.querySelector("#complaint")?.remove();
  if (!complaint) return;
  const { form, error } = complaint;
  const same = form.isConnected ? form : [...document.forms].find((other) => other.dataset.action === form.dataset.action);
  if (!same) return void (complaint = null);
  const advice = error.unanswered ? " It is safe to press the button again. " : " ";
  const notice = element("p", { id: "complaint", className: "notice failed" }, error.message + advice);
  if (error.status === 401) notice.append(signInLink());
  notice.setAttribute("role", "alert");
  (same.closest(".heading, .card") ?? same).after(notice);
}

function confirmed(form) {
  const verb = form.querySelector("button")?.textContent.trim() || "Yes";
  const answers = [element("button", { className: "quiet", autofocus: true }, "Go back"), element("button", { value: "yes" }, verb)];
  const question = element("p", { id: "question" }, form.dataset.confirm);
  const dialog = element("dialog", {}, question, element("form", { method: "dialog", className: "row" }, ...answers));
  dialog.setAttribute("aria-labelledby", question.id);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue === "yes"))));
}

function setActing(form, value) {
  acting = value;
  form.toggleAttribute("data-acting", value);
  for (const button of form.querySelectorAll("button")) button.disabled = value;
}

async function act(form) {
  if (form.hasAttribute("data-acting") || (form.dataset.confirm && !(await confirmed(form)))) return;
  const fields = Object.fromEntries(new FormData(form));
  const json = Object.keys(fields).length ? { body: JSON.stringify(fields), headers: { "Content-Type": "application/json" } } : {};
  // After a success the button stays off, until the next page is there.
  setActing(form, true);
  try {
    const answer = await callOnce(form.dataset.action, { method: form.dataset.method ?? "POST", ...(fields.file ? { body: fields.file } : json) });
    if (form.dataset.then) location.assign(form.dataset.then + answer.id);
    else location.reload();
  } catch (error) {
    setActing(form, false);
    complaint = { form, error };
    showComplaint();
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.action) {
    event.preventDefault();
    act(form);
  } else if (form.classList.contains("tidy")) {
    event.preventDefault();
    location.assign(`?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`);
  }
});

// A page that Back has brought out of the browser's memory still has its button off.
addEventListener("pageshow", () => document.querySelectorAll("form[data-acting]").forEach((form) => setActing(form, false)));

// Replaces the content with its latest form, and keeps what the reader has opened, focused or been told. A page with
// fields to type in marks the part that changes with `data-follows`.
function replaceContent(page) {
  const changing = (root) => root.querySelector("[data-follows]") ?? root.querySelector("main");
  const [old, fresh] = [changing(document), changing(page)];
  document.querySelector("main").toggleAttribute("data-live", page.querySelector("main").hasAttribute("data-live"));
  if (fresh.innerHTML === latest) return;
  latest = fresh.innerHTML;
  const stops = (root) => [...root.querySelectorAll("a, button, summary, [tabindex]")];
  const focused = stops(old).indexOf(document.activeElement);
  const scrolled = [...old.querySelectorAll(".scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
  for (const details of fresh.querySelectorAll("details[id]")) details.open = chosen.get(details.id) ?? details.open;
  old.replaceWith(fresh);
  showComplaint();
  stops(fresh)[focused]?.focus({ preventScroll: true });
  fresh.querySelectorAll(".scroll").forEach((box, index) => box.scrollTo(...(scrolled[index] ?? [0, 0])));
}

// Old figures must not pass for the present ones.
function sayStale(reason) {
  const notice = document.querySelector("#stale");
  if (!reason) notice?.remove();
  else if (!notice) document.body.append(element("p", { id: "stale", className: "notice failed", role: "status" }, reason));
}

const occupied = () => acting || document.hidden || !getSelection().isCollapsed || document.querySelector("dialog[open]");

async function refresh() {
  try {
    if (occupied()) return;
    const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
    // The sign-in has ended, or what the page shows has been deleted.
    if (response.redirected || response.status === 404) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!occupied()) replaceContent(page);
    sayStale(null);
  } catch {
    sayStale("The service does not answer, so this page may be out of date. It keeps trying.");
  } finally {
    follow();
  }
}

function follow() {
  if (document.querySelector("main[data-live]")) setTimeout(refresh, REFRESH_MS);
}

let latest;
const chosen = new Map();
document.addEventListener("click", (event) => {
  // The second click of a double click may come after the page has been loaded again, with its button on.
  if (event.detail > 1 && event.target.closest("form[data-action] button")) event.preventDefault();
  const details = event.target.closest("summary")?.parentElement;
  if (details?.id) chosen.set(details.id, !details.open);
});
follow();

if (matchMedia("(max-width: 860px)").matches) document.querySelector("details.filters")?.removeAttribute("open");
