// The guards of a step or of an edge.

import { h } from "../lib/dom.js";
import { listField, selectField, textField } from "../lib/fields.js";
import { iconButton } from "../lib/parts.js";
import { append, listAt, removeItem } from "./draft.js";

/** @param {import("./editor.js").Editing} editing @param {Path} owner @param {boolean} onStep */
export function guardsForm({ draft, view, bench }, owner, onStep) {
  const guards = [...owner, "guards"];

  /** @param {any} guard @param {number} i */
  function guardView(guard, i) {
    const type = bench.guards.find(({ name }) => name === guard.type);
    return h("div.item", {},
      h("div.row", {}, h("code", {}, String(guard.type)), h("span.end", {}, iconButton("×", `Remove the guard ${guard.type}`, () => draft.edit((tree) => [removeItem(tree, guards, i)])))),
      type && h("small", {}, `Passes when ${type.doc}.`),
      type?.keys.map((key) => keyField(key, guard[key], (value) => draft.set([...guards, i, key], value))),
      onStep && selectField("Holds from", guard.enforce, [["", "default"], "commit", "push", "exit"], (moment) => draft.set([...guards, i, "enforce"], moment)));
  }

  return h("fieldset", {}, h("legend", {}, "Guards"), listAt(view.tree, guards).map(guardView),
    adder("Add a guard", bench.guards.map(({ name }) => name), (type) => draft.edit((tree) => [append(tree, guards, { type })])));
}

/** @param {string} key @param {unknown} value @param {(value: unknown) => unknown} changed */
function keyField(key, value, changed) {
  if (key === "paths" || key === "values") {
    return listField(key, value, (items) => changed(items.length > 0 ? items : ""));
  }
  if (key === "n" || key === "timeout_s") return textField(key, value, (text) => changed(text && Number(text)), { type: "number", min: 1 });
  return textField(key, value, changed, { rows: String(value).includes("\n") && 3 });
}

/** adder is a menu that adds what is chosen from it. @param {string} label @param {string[]} choices @param {(choice: string) => unknown} add */
export const adder = (label, choices, add) =>
  h("form.row", {
    onsubmit(event) {
      event.preventDefault();
      const [menu] = event.target.elements;
      add(menu.value);
      menu.value = "";
    },
    "data-static": true,
    "data-key": JSON.stringify(choices),
  }, h("select", { name: label, "aria-label": label, required: true }, h("option", { value: "" }, `${label}…`), choices.map((value) => h("option", { value }, value))),
  h("button", {}, "Add"));
