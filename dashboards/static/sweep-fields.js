// Reads the form for a new sweep as a sweep's document, and keeps it in the page's URL.
export const form = document.querySelector("#sweep");

const all = (selector, root = form) => [...root.querySelectorAll(selector)];
const typed = (text) => (/^(0|[1-9]\d{0,8})$/.test(text) ? Number(text) : text);
const oneOrMore = (values) => (values.length === 1 ? values[0] : values);
const isBox = (control) => control.type === "checkbox";

export const fieldNamed = (name) => all("[data-field]").find((field) => field.dataset.field === name);
export const shownFields = () => all("[data-field]").filter((field) => !field.closest("[hidden]"));
export const parameterSets = () => all("[data-algorithms]");
export const parameterName = (field) => field.dataset.field.split(".")[1];
export const algorithms = () => textsOf(fieldNamed("algorithm"));
export const algorithmsOf = (set) => set.dataset.algorithms.split(" ").filter((name) => algorithms().includes(name));

function split(control) {
  if (!("list" in control.dataset)) return [control.value.trim()];
  // Standards print a modulus in groups of eight digits.
  const grouped = (text) => control.name === "modulus" && /^(0x)?[\da-f]{1,8}(\s+[\da-f]{8})+$/i.test(text);
  return control.value.split(/[,;]/).flatMap((text) => (grouped(text.trim()) ? [text.replace(/\s/g, "")] : text.split(/\s+/)));
}

export function textsOf(field) {
  const controls = all("input, select", field).filter((control) => !control.hidden && (!isBox(control) || control.checked));
  return [...new Set(controls.flatMap(split).filter(Boolean))];
}

function valuesOf(fields, nameOf) {
  // A modulus of only digits is hex or a name, and never a number.
  const read = (field) => (["modulus", "name", "device", "board"].includes(field.dataset.field) ? String : typed);
  const given = fields.filter((field) => textsOf(field).length);
  return Object.fromEntries(given.map((field) => [nameOf(field), oneOrMore(textsOf(field).map(read(field)))]));
}

export function sweep() {
  const fields = valuesOf(shownFields().filter((field) => !parameterName(field)), (field) => field.dataset.field);
  const blocks = parameterSets()
    .map((set) => ({ names: algorithmsOf(set), params: valuesOf(all("[data-field]", set), parameterName) }))
    .filter(({ names, params }) => names.length && Object.keys(params).length);
  if (!blocks.length) return fields;
  const plain = algorithms().filter((name) => !blocks.some(({ names }) => names.includes(name)));
  if (blocks.length === 1 && !plain.length) return { ...fields, params: blocks[0].params };
  // Two algorithms may mean different things by one parameter's name, so each gets only its own.
  const { algorithm, ...common } = fields;
  const matrix = blocks.map(({ names, params }) => ({ algorithm: oneOrMore(names), params }));
  return { ...common, matrix: plain.length ? [...matrix, { algorithm: oneOrMore(plain) }] : matrix };
}

// Shows the controls that the choices so far call for.
export function reveal() {
  for (const set of parameterSets()) {
    set.hidden = !algorithmsOf(set).length;
    set.querySelector("h2 span").textContent = algorithmsOf(set).join(", ");
  }
  const [list, other] = all("[name=board]");
  other.hidden = !("other" in list.selectedOptions[0].dataset);
  const limits = JSON.parse(form.dataset.limits);
  for (const name of ["n_bits", "k", "version"]) {
    const alike = {};
    for (const algorithm of algorithms()) (alike[limits[algorithm][name]] ??= []).push(algorithm);
    document.getElementById(`hint-${name}`).textContent = Object.entries(alike).map(([limit, names]) => `${names.join(", ")}: ${limit}.`).join(" ");
  }
}

// The URL has all that was chosen, so Back, a reload and a bookmark bring the same form.
export function query() {
  const given = (field) => all("input, select", field).filter((control) => !control.hidden && control.value && (!isBox(control) || control.checked));
  return new URLSearchParams(shownFields().flatMap(given).map((control) => [control.name, control.value]));
}

// Chooses or types this text in a field, and returns whether that has a place for it.
export function put(field, text) {
  const box = all("[type=checkbox]", field).find((one) => one.value === text.trim().toLowerCase());
  const [list, free] = [field.querySelector("select"), field.querySelector("input:not([type=checkbox])")];
  if (box) {
    box.checked = true;
    box.closest("details")?.setAttribute("open", "");
  } else if (list) {
    const listed = [...list.options].find((option) => option.value === (text === "none" ? "" : text));
    (listed ?? list.querySelector("[data-other]")).selected = true;
    free.value = listed ? "" : text;
  } else if (free) {
    free.value = [free.value, text].filter(Boolean).join(", ");
  } else {
    return text.includes(",") && text.split(",").map((piece) => put(field, piece)).every(Boolean);
  }
  return true;
}

// Fills the form from a URL's query, and returns what it has no place for.
export function restore(asked) {
  const pairs = [...asked].filter(([, text]) => text);
  if (!pairs.length) return [];
  for (const control of all("input")) isBox(control) ? (control.checked = false) : (control.value = "");
  const fieldsFor = (name) => {
    const [owner, parameter] = name.split(".");
    const owns = (field) => [...field.closest("[data-algorithms]").dataset.algorithms.split(" "), "params"].includes(owner);
    return all("[data-field]").filter((field) => (parameter ? parameterName(field) === parameter && owns(field) : field.dataset.field === name));
  };
  return pairs.filter(([name, text]) => !fieldsFor(name).map((field) => put(field, text)).some(Boolean)).map((pair) => pair.join("="));
}
