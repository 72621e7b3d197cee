// A unified diff, with line numbers.

import { h } from "./dom.js";
import { count, visible } from "./format.js";
import { button } from "./parts.js";

/** A longer diff is shown only on request, since drawing it stalls the page. */
const mostLines = 1500;

/** @param {string} diff @param {(() => unknown)} [showAll] without it, nothing is left out */
export function diffView(diff, showAll) {
  const lines = diff.replace(/\r?\n$/, "").split(/\r?\n/);
  const shown = showAll ? lines.slice(0, mostLines) : lines;
  let before = 0;
  let after = 0;
  let inHunks = false;
  /** @param {string} kind @param {number | string} left @param {number | string} right @param {string} text */
  const row = (kind, left, right, text) => h("tr", { class: kind }, h("td", {}, left), h("td", {}, right), h("td", {}, visible(text)));
  const rows = shown.map((line) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [inHunks, before, after] = [true, Number(hunk[1]), Number(hunk[2])];
    if (!inHunks && /^(diff |index |--- |\+\+\+ |(new|deleted) file mode 100644)/.test(line)) return null;
    if (hunk || !inHunks || line.startsWith("\\")) return row("hunk", "", "", line);
    if (line.startsWith("+")) return row("added", "", after++, line);
    if (line.startsWith("-")) return row("removed", before++, "", line);
    return row("", before++, after++, line);
  });
  return h("div.diff", {}, h("table", {}, h("tbody", {}, rows.some(Boolean) ? rows : row("hunk", "", "", "The file is empty."))),
    showAll && lines.length > shown.length && button(`Show the other ${count(lines.length - shown.length, "line")}`, showAll, { class: "more" }));
}
