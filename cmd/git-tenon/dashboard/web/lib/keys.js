// The keyboard shortcuts, and the dialog that lists them.

import { h } from "./dom.js";
import { button } from "./parts.js";
import { then } from "./state.js";

/** @param {number} by */
function focusItem(by) {
  const items = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-item]")]);
  items[Math.max(0, items.findIndex((item) => item === document.activeElement) + by)]?.focus();
}

/** @param {{path: string, label: string, key: string}[]} sections */
export function keyboard(sections) {
  let explaining = false;
  let last = "";
  const [explain, close] = [true, false].map((open) => then(() => (explaining = open)));

  /** @type {[keys: string, about: string, run: () => unknown][]} */
  const shortcuts = [
    ["j", "Next card, file or step", () => focusItem(1)],
    ["k", "Previous one", () => focusItem(-1)],
    ["/", "Search", () => /** @type {HTMLElement | null} */ (document.querySelector("input.search"))?.focus()],
    ["?", "This list", explain],
  ];
  for (const { path, label, key } of sections) shortcuts.push([`g ${key}`, label, () => (location.hash = `#/${path}`)]);

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
    if (target.matches("input, textarea, select")) {
      if (event.key === "Escape") target.blur();
      else if (event.key === "Enter" && target.matches(".search")) focusItem(1);
      else return;
      return event.preventDefault();
    }
    const found = shortcuts.find(([keys]) => keys === `${last} ${event.key}` || keys === event.key);
    last = event.key;
    if (!found) return;
    event.preventDefault();
    found[2]();
  }

  const view = () =>
    explaining && h("dialog.shortcuts", { onclose: close, "aria-label": "Keyboard shortcuts" }, h("div.stack", {},
      h("h2", {}, "Keyboard shortcuts", button("Close", close, { class: "end" })),
      h("dl", {}, [...shortcuts, ["Enter", "Open what has the focus"], ["Esc", "Leave a field"]].map(([keys, about]) =>
        [h("dt", {}, keys.split(" ").map((key) => h("kbd", {}, key))), h("dd", {}, about)]))));

  return { pressed, explain, view };
}
