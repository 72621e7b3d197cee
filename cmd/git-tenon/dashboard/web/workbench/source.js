// The YAML beside the drawing, with its problems.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { badge, button } from "../lib/parts.js";

/** As in editor.css. */
const lineHeight = 19;
let followed = "";

/** @param {number} line */
function reveal(line) {
  const pane = document.querySelector(".code");
  if (pane) pane.scrollTop = (line - 3) * lineHeight;
}

/** @param {import("./draft.js").WorkflowDraft} draft @param {DraftView} view @param {Path} picked */
export function sourcePanel(draft, view, picked) {
  const text = (draft.typed ?? view.text).replaceAll("\r\n", "\n");
  const lines = text.split("\n");
  const [first, last] = view.lines[picked.join("/")] ?? [0, -1];
  const wrong = new Set(view.problems.map(({ line }) => line));
  const where = [view.name, ...picked].join("/");
  if (followed !== where) queueMicrotask(() => reveal(first));
  followed = where;
  const widest = lines.reduce((most, line) => Math.max(most, line.length), 20);
  return h("section.panel.source", {},
    h("h2", {}, h("code", {}, view.path), h("span.end", { role: "status" }, view.problems.length > 0 ? badge(count(view.problems.length, "problem"), "bad") : badge("valid", "good"))),
    h("div.problems", {}, view.problems.slice(0, 20).map(({ line, message }) =>
      button([h("span.count", {}, `line ${line}`), " ", message], () => reveal(line), { class: "line bad" }))),
    h("div.code", {},
      h("div.gutter", { "aria-hidden": "true" }, lines.map((_, i) => h("div", { class: wrong.has(i + 1) ? "bad" : first <= i + 1 && i + 1 <= last && "info" }, i + 1))),
      h("textarea", {
        "aria-label": "YAML", value: text, rows: lines.length + 1, cols: widest + 2, wrap: "off", spellcheck: "false", autocapitalize: "off",
        "data-follow": draft.typed === undefined, oninput: (event) => draft.type(event.target.value),
      })));
}
