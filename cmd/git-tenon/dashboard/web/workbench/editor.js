// One Workflow: its Tracks, the drawing, the form, the YAML, and saving.

import { diffView } from "../lib/diff.js";
import { h } from "../lib/dom.js";
import { nameForm } from "../lib/fields.js";
import { href } from "../lib/format.js";
import { badge, button, command, empty, refusal, tabs } from "../lib/parts.js";
import { redraw, then } from "../lib/state.js";
import { canvas } from "./canvas.js";
import { drafts, listAt } from "./draft.js";
import { inspector } from "./inspector.js";
import { addStep, addTrack } from "./moves.js";
import { sourcePanel } from "./source.js";

/**
 * @typedef {object} Editing
 * @property {import("./draft.js").WorkflowDraft} draft
 * @property {DraftView} view
 * @property {Workbench} bench
 * @property {Path} steps the path of the shown Track's steps
 * @property {{step: number, edge: number}} picked -1 stands for none
 */

/** @param {import("./draft.js").WorkflowDraft} draft */
export function editor(draft) {
  const picked = { step: 0, edge: -1 };
  let shownTrack = "";
  let reviewing = false;
  let saved = false;

  async function save() {
    await draft.save();
    [reviewing, saved] = [false, !draft.error];
    redraw();
  }

  /** @param {DraftView} view */
  function discard(view) {
    if (view.origin) return draft.discard();
    drafts.delete(view.name);
    location.hash = href("workbench");
  }

  /** @param {DraftView} view */
  const heading = (view) =>
    h("div.bar", {},
      h("div.row.wrap", {}, h("h1", {}, view.name), badge(view.origin || "new"), view.edited && badge("unsaved", "warn")),
      h("div.row", {},
        button("Undo", () => draft.undo(), { disabled: draft.past.length === 0 }),
        button("Discard", () => discard(view), { disabled: !view.edited && !view.outdated }),
        button("Review and save", () => draft.refresh().then(then(() => (reviewing = true))), { class: "primary", disabled: !view.diff })));

  /** @param {DraftView} view */
  const review = (view) =>
    h("dialog", { onclose: then(() => (reviewing = false)), "aria-label": "Changes to save" }, h("div.stack", {},
      h("h2", {}, "Save", h("code", {}, view.path)),
      view.origin === "shipped" && h("p.muted", {}, "This copy replaces the shipped Workflow in this project."),
      view.problems.map(({ message }) => h("p.notice.bad", {}, message)),
      diffView(view.diff),
      h("div.row", {}, h("span.muted", {}, "Active Changes keep the Plan that they started with."),
        button("Cancel", then(() => (reviewing = false)), { class: "end" }), button("Save", save, { class: "primary", disabled: view.problems.length > 0 || draft.pending > 0 }))));

  /** @param {Editing} editing @param {string[]} tracks */
  function trackBar({ view }, tracks) {
    /** @param {string} id */
    const add = (id) => draft.edit((tree) => addTrack(tree, id)).then(() => (location.hash = href("workbench", view.name, id)));
    return h("div.bar", {},
      tracks.length > 0 ? tabs("Tracks", tracks.map((id) => ({ href: href("workbench", view.name, id), label: id, current: id === shownTrack }))) :
        h("span.muted", {}, "A flat Workflow. Its steps become the first Track that you add."),
      nameForm("New Track", "Add Track", add));
  }

  /** @param {Editing} editing */
  function drawing(editing) {
    const { steps } = editing;
    /** @param {string} id */
    const add = (id) => draft.edit((tree) => {
      const last = listAt(tree, steps).length - 1;
      const after = picked.step < 0 ? last : Math.min(picked.step, last);
      Object.assign(picked, { step: after + 1, edge: -1 });
      return addStep(tree, steps, after, id);
    });
    return h("section.panel.canvas", {},
      h("div.row", {}, nameForm("New step", "Add step", add),
        button("Settings", then(() => Object.assign(picked, { step: -1, edge: -1 })), { class: "end", "aria-pressed": String(picked.step < 0) })),
      h("div.scroll", {}, canvas(editing)),
      h("small", {}, "A new step goes after the picked one. Drag from a step’s dot to draw an edge."));
  }

  return (/** @type {DraftView} */ view, /** @type {Workbench} */ bench, /** @type {string | undefined} */ wanted) => {
    const tracks = Object.keys(view.tree?.tracks ?? {});
    const track = tracks.find((id) => id === wanted) ?? tracks[0] ?? "";
    if (view.tree && track !== shownTrack) {
      shownTrack = track;
      Object.assign(picked, { step: 0, edge: -1 });
    }
    const steps = track ? ["tracks", track, "steps"] : ["steps"];
    const editing = { draft, view, bench, steps, picked };
    const place = picked.step < 0 ? steps.slice(0, -1) : picked.edge < 0 ? [...steps, picked.step] : [...steps, picked.step, "transitions", picked.edge];
    return [
      heading(view),
      h("div.notices", {}, refusal(draft.error),
        view.outdated && !draft.error && h("p.notice.warn", {}, "The file has changed on disk, so this draft cannot be saved. Copy what you need from the YAML, then discard it."),
        saved && !view.edited && h("div.notice.good.row", { role: "status" }, "Saved. Commit the file to share it.",
          command(`git tenon init my-change --workflow ${view.name}${track && ` --track ${track}`}`))),
      h("div", {}, view.tree && trackBar(editing, tracks)),
      h("div.bench", { "aria-busy": String(draft.pending > 0) },
        view.tree ? drawing(editing) : empty("This is not YAML yet", "Mend it, and the drawing comes back."),
        view.tree ? inspector(editing) : h("section"),
        sourcePanel(draft, view, place)),
      reviewing && review(view),
    ];
  };
}
