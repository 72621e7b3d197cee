// A Change's Markdown, rendered. Looking records nothing: the button does.

import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { visible } from "../lib/format.js";
import { markdown } from "../lib/markdown.js";
import { badge, button, empty, loaded, refusal } from "../lib/parts.js";
import { Action, Remote, then } from "../lib/state.js";

/** @param {string} change @param {() => Promise<unknown>} refresh */
export function documentsTab(change, refresh) {
  const action = new Action();
  let chosen = "";
  let shown = { view: "", index: 0 };
  let version = "";
  /** @type {Remote<Rendered>} */
  let rendered;

  return (/** @type {Dossier} */ { documents, view, content, status }, /** @type {boolean} */ outdated) => {
    if (documents.length === 0) return empty("No documents", "Markdown files that this Change adds or modifies appear here.");
    const index = Math.max(0, documents.findIndex((each) => each.path === chosen));
    const { path, input, read } = documents[index];
    // Old text must not stand in, even while loading, for what a button would vouch for.
    const now = JSON.stringify([path, content, status.step.visit]);
    if (version !== now) rendered = new Remote(() => get("change/document", shown));
    if (version !== now || shown.view !== view) {
      [version, shown] = [now, { view, index }];
      rendered.refresh();
    }
    const markRead = () => action.run(() => post("change/read", { change, path }).then(refresh));
    return [
      h("div.chips", { role: "group", "aria-label": "Documents" }, documents.map((each, i) =>
        button([visible(each.path), each.input && !each.read && badge("unread", "warn")], then(() => (chosen = each.path)), { "aria-pressed": String(i === index), "data-item": true }))),
      h("div.panel", {},
        input && h("div.row", {}, h("span.muted", {}, "The previous step handed this over."),
          h("span.end", {}, read ? badge("read", "good") : button("Mark as read", markRead, { class: "primary", disabled: action.busy || outdated || !(rendered.value ?? rendered.error) }))),
        h("div", {}, refusal(action.error)),
        loaded(rendered, markdown)),
    ];
  };
}
