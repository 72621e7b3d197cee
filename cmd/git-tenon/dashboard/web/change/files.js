// The files of a Change or of one visit, a page at a time, with their diffs.

import { diffView } from "../lib/diff.js";
import { h } from "../lib/dom.js";
import { count, visible } from "../lib/format.js";
import { badge, button, empty, loaded, search } from "../lib/parts.js";
import { remote, then } from "../lib/state.js";

/** The first files of a set start unfolded. */
const unfolded = 6;

/** @param {FileSet} set */
const setName = (set) => (set.kind === "all" ? "Whole Change" : set.kind === "visit" ? `${set.visit}. ${set.step}` : "Since the last review");

export function filesTab() {
  let chosen = "Whole Change";
  let filter = "";
  let pageCount = 1;
  /** What the reader has folded or unfolded, by path. @type {Map<string, "folded" | "unfolded" | "whole">} */
  const folds = new Map();
  /** @type {Map<string, import("../lib/state.js").Remote<any>>} */
  const fetched = new Map();
  let version = "";

  /** @param {Dossier} dossier @param {string} what @param {Record<string, string | number>} params */
  function part(dossier, what, params) {
    const key = JSON.stringify([what, params]);
    const source = fetched.get(key) ?? remote(`change/${what}`, { view: dossier.view, ...params });
    fetched.set(key, source);
    return source;
  }

  /** @param {Dossier} dossier @param {number} set @param {SetFile} file */
  function fileView(dossier, set, file) {
    const fold = folds.get(file.path) ?? (file.index < unfolded ? "unfolded" : "folded");
    const open = fold !== "folded";
    return h("div.file", { "data-key": file.path },
      h("button.head", { type: "button", "aria-expanded": String(open), "data-item": true, onclick: then(() => folds.set(file.path, open ? "folded" : "unfolded")) },
        h("span.status", { class: file.status, title: file.status }, file.status[0].toUpperCase()), h("code", {}, visible(file.path)), file.skill && badge(file.skill)),
      open && loaded(part(dossier, "diff", { set, index: file.index }), ({ diff }) => diffView(diff, fold === "whole" ? undefined : then(() => folds.set(file.path, "whole")))));
  }

  /** @param {Dossier} dossier @param {number} set @param {number} offset @param {number} left @returns {import("../lib/dom.js").Child} */
  const pages = (dossier, set, offset, left) =>
    loaded(part(dossier, "files", { set, offset, filter }), (/** @type {FilePage} */ page) => [
      page.files.length === 0 && (filter ? empty("No file matches") : empty("No files", dossier.sets[set].event ? "Nothing was committed during this visit." : "What is committed on the Change’s branch appears here.")),
      page.files.map((file) => fileView(dossier, set, file)),
      page.next > 0 && (left > 1 ? pages(dossier, set, page.next, left - 1) : button("More files", then(() => pageCount++), { class: "more" })),
    ]);

  return (/** @type {Dossier} */ dossier) => {
    // Under a reviewer the same content keeps its diffs, so that nothing jumps.
    const now = dossier.content ? dossier.content + dossier.sets.map((set) => set.count) : dossier.view;
    if (version !== now) fetched.clear();
    version = now;
    const set = Math.max(0, dossier.sets.findIndex((set) => setName(set) === chosen));
    return [
      h("div.bar", {},
        h("div.chips", { role: "group", "aria-label": "Visits" }, dossier.sets.map((each, i) =>
          button([setName(each), h("span.count", {}, count(each.count, "file"))], then(() => ([chosen, pageCount] = [setName(each), 1])), { class: each.count === 0 && "muted", "aria-pressed": String(i === set) }))),
        dossier.sets[0].count > 12 && search("Filter files", filter, then((text) => ([filter, pageCount] = [text, 1])))),
      h("div.files", {}, pages(dossier, set, 0, pageCount)),
    ];
  };
}
