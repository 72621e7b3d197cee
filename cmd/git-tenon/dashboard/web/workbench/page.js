// The Workbench: the list of Workflows, or one of them in the editor.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { nameForm } from "../lib/fields.js";
import { href } from "../lib/format.js";
import { badge, loaded, refusal } from "../lib/parts.js";
import { Action, remote } from "../lib/state.js";
import { drafts, WorkflowDraft } from "./draft.js";
import { editor } from "./editor.js";

/** @param {string} name @returns {Page} */
export function workbenchPage(name) {
  /** @type {import("../lib/state.js").Remote<Workbench>} */
  const bench = remote("workbench");
  if (!name) return listPage(bench);

  /** @type {import("../lib/state.js").Remote<Skill[]>} */
  const skills = remote("skills");
  const draft = drafts.get(name) ?? new WorkflowDraft(name);
  const edit = editor(draft);
  draft.refresh();
  return {
    title: () => name,
    refresh: () => draft.refresh(),
    view: (parts) => [
      h("datalist", { id: "skills" }, skills.once().value?.map((skill) => h("option", { value: skill.id }, skill.description))),
      loaded(bench, (bench) => (draft.view ? edit(draft.view, bench, parts[2]) : refusal(draft.error))),
    ],
  };
}

/** @param {import("../lib/state.js").Remote<Workbench>} bench @returns {Page} */
function listPage(bench) {
  const action = new Action();
  /** @param {string} name */
  const create = (name) => action.run(async () => {
    if (!drafts.get(name)?.view?.edited) new WorkflowDraft(name, await post("workflow/new", { name }));
    location.hash = href("workbench", name);
  });
  /** @param {WorkflowInfo} workflow */
  const card = ({ name, description, source, tracks, valid }) =>
    h("a.card", { href: href("workbench", name), "data-item": true },
      h("div.row", {}, h("strong", {}, name), h("span.row", {},
        drafts.get(name)?.view?.edited && badge("unsaved", "warn"), !valid && badge("invalid", "bad"), badge(source, source === "project" ? "info" : ""))),
      h("p.title", {}, description), h("p.meta", {}, tracks.map((track) => h("span", {}, track))));
  const unsaved = () => [...drafts.values()].filter(({ view }) => view && !view.origin).map(({ name }) => card({ name, description: "", source: "new", path: "", tracks: [], valid: true }));
  return {
    title: () => "Workbench",
    refresh: () => bench.refresh(),
    view: () => [
      h("div.bar", {}, h("div.heading", {}, h("h1", {}, "Workflows"), h("p.muted", {}, "The steps that a Change walks. Saving writes the YAML in .pipeline/workflows/.")),
        nameForm("New Workflow", "Create", create)),
      h("div", {}, refusal(action.error)),
      loaded(bench, ({ workflows }) => h("div.cards", {}, unsaved(), ["project", "user", "shipped"].map((source) => workflows.filter((each) => each.source === source).map(card)))),
    ],
  };
}
