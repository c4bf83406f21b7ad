// Puts each of the service's errors and warnings at the field that it is about, in the form's own words.
import { algorithms, algorithmsOf, fieldNamed, form, parameterName, shownFields, textsOf } from "./sweep-fields.js";

const MOST_AT_A_FIELD = 3;
// The service names fields as a sweep's file does.
const WORDS = [
  [/with n_bits (\d+)/g, "with a width of $1"],
  [/n_bits of/g, "a width of"],
  [/n_bits/g, "the width"],
  [/target_mhz/g, "the target"],
  [/write `modulus: (\S+)`/g, "choose $1"],
  [/this field is required/g, "one is needed"],
  [/, as text,/g, ","],
  [/\bparams\./g, ""],
  [/\bdevice(s?)\b/g, "part$1"],
  [/`/g, ""],
];

export function inWords(message) {
  // Every other piece is in quotes, and is the user's own text.
  const pieces = message.replace(/^[a-z_]+(\.\w+)?: /, "").split(/((?<!\w)'[^']*')/);
  const text = pieces.map((piece, index) => (index % 2 ? piece : WORDS.reduce((words, pair) => words.replace(...pair), piece))).join("");
  return text.replace(/^(this|one)\b/, (word) => word[0].toUpperCase() + word.slice(1));
}

const mentions = (message, word) => message.split(/\W+/).includes(word);
const isGiven = (field) => textsOf(field).length > 0;

function fieldsOf({ field: name, value, message }) {
  const named = algorithms().filter((algorithm) => mentions(message, algorithm));
  const ofNamed = (field) => !named.length || algorithmsOf(field.closest("[data-algorithms]")).some((one) => named.includes(one));
  const parameters = shownFields().filter((field) => parameterName(field) && isGiven(field) && ofNamed(field));
  if (name.startsWith("params.")) {
    const own = parameters.filter((field) => `params.${parameterName(field)}` === name);
    const holding = own.filter((field) => textsOf(field).includes(String(value)));
    return holding.length ? holding : own;
  }
  if (name !== "params") return [fieldNamed(name)].filter(Boolean);
  // The values do not go together, and no one of them is wrong. The reason names those that matter.
  const reason = message.slice(message.indexOf(": "));
  const blamed = parameters.filter((field) => mentions(reason, parameterName(field)));
  if (blamed.length) return blamed;
  const likely = [...["n_bits", "k"].filter((one) => mentions(reason, one)), mentions(message, "modulus") ? "modulus" : "k", "n_bits", "algorithm"];
  return [likely.map(fieldNamed).find(isGiven)];
}

// What the service cannot know to be wrong, since it sees only the document.
export function ownProblems() {
  const problems = algorithms().length ? [] : [{ field: "algorithm", message: "Choose at least one." }];
  const [list, other] = form.elements.board;
  const board = list.selectedOptions[0].dataset;
  if (!isGiven(fieldNamed("device"))) problems.push({ field: "device", message: "Choose at least one." });
  if ("other" in board && !other.value.trim()) problems.push({ field: "board", message: "Say which kind it is." });
  const comma = /(?:^|[^\d.])(\d+),(\d)(?![\d.])/.exec(form.elements.target_mhz.value);
  if (comma) {
    const [, whole, part] = comma;
    problems.push({ field: "target_mhz", message: `Write ${whole}.${part} for one target, or put a space after the comma for two.` });
  }
  return problems;
}

// The service first allows a parameter whatever any of the algorithms does, which may be more than this one's.
function textAt(field, { message, allowed }) {
  const own = field.dataset.allowed;
  return inWords(own && allowed && own !== allowed ? message.replace(/ Allowed: .*/, ` Allowed: ${own}.`) : message);
}

// `kind` is "mistake" or "caution". Returns the summary's lines: one for each field, and for each problem that has none.
export function remark(problems, kind) {
  const lines = new Map();
  for (const problem of problems) {
    const fields = fieldsOf(problem);
    if (!fields.length) lines.set(problem.message, { kind, text: inWords(problem.message) });
    for (const field of fields) {
      const [text, place] = [textAt(field, problem), field.querySelector(".remarks")];
      if (place.children.length >= MOST_AT_A_FIELD || [...place.children].some((said) => said.textContent === text)) continue;
      place.append(Object.assign(document.createElement("p"), { className: kind, textContent: text }));
      if (kind === "mistake") for (const control of field.querySelectorAll("input, select")) control.setAttribute("aria-invalid", "true");
      if (!lines.has(field)) lines.set(field, { kind, text, field });
    }
  }
  return [...lines.values()];
}

export function clearRemarks() {
  for (const place of form.querySelectorAll(".remarks")) place.replaceChildren();
  for (const control of form.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}
