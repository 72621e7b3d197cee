// Labelled form controls.

import { h } from "./dom.js";

/** @typedef {import("./dom.js").Props} Props */

/** @param {string} label @param {Element} control @param {string} [about] */
export const field = (label, control, about) => h("label.field", {}, h("span", {}, label), control, about && h("small", {}, about));

/** textField reports its text once the user leaves it or presses Enter. @param {string} label @param {unknown} value @param {(text: string) => unknown} changed @param {Props} props */
export const textField = (label, value, changed, { about, ...props } = {}) =>
  field(label, h(props.rows ? "textarea" : "input", {
    name: label, value: String(value ?? ""), spellcheck: "false", autocomplete: "off", onchange: (event) => changed(event.target.value), ...props,
  }), about ? String(about) : undefined);

/** listField has one item on each line, as an item may hold a comma. @param {string} label @param {unknown} value @param {(items: string[]) => unknown} changed @param {Props} props */
export const listField = (label, value, changed, props = {}) =>
  textField(label, Array.isArray(value) ? value.join("\n") : value, (text) => changed(text.split("\n").map((line) => line.trim()).filter(Boolean)),
    { rows: 2, placeholder: "One on each line", ...props });

/**
 * selectField also offers a value that is none of its choices, so as not to hide a mistake.
 * @param {string} label @param {unknown} value @param {(string | [string, string])[]} choices @param {(choice: string) => unknown} changed @param {string} [about]
 */
export function selectField(label, value, choices, changed, about) {
  const chosen = String(value ?? "");
  const options = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  if (!options.some(([each]) => each === chosen)) options.push([chosen, chosen]);
  return field(label, h("select", { name: label, value: chosen, onchange: (event) => changed(event.target.value) },
    options.map(([value, text]) => h("option", { value }, text))), about);
}

/** @param {string} label @param {boolean} checked @param {(on: boolean) => unknown} changed */
export const checkField = (label, checked, changed) =>
  h("label.check", {}, h("input", { type: "checkbox", name: label, checked, onchange: (event) => changed(event.target.checked) }), label);

/** nameForm asks for one name. @param {string} label @param {string} verb @param {(name: string) => unknown} submitted @param {Props} props */
export const nameForm = (label, verb, submitted, props = {}) =>
  h("form.row", {
    onsubmit(event) {
      event.preventDefault();
      const [input] = event.target.elements;
      const name = input.value.trim();
      input.value = "";
      if (name) submitted(name);
    },
    // Redrawing must not wipe what has been typed.
    "data-static": true,
    "data-key": label,
  }, h("input", { name: label, placeholder: label, "aria-label": label, required: true, spellcheck: "false", autocomplete: "off", ...props }), h("button", {}, verb));
