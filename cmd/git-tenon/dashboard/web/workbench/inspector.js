// The form for what is picked: a step, an edge, or else the Track.

import { h } from "../lib/dom.js";
import { checkField, listField, nameForm, selectField, textField } from "../lib/fields.js";
import { button, iconButton } from "../lib/parts.js";
import { then } from "../lib/state.js";
import { append, at, listAt, remove, removeItem, set } from "./draft.js";
import { adder, guardsForm } from "./guards.js";
import { addEdge, removeStep, renameStep, swapSteps } from "./moves.js";

/** @typedef {import("./editor.js").Editing} Editing */

/** @param {Editing} editing */
export function inspector(editing) {
  const { view, steps, picked } = editing;
  const step = listAt(view.tree, steps)[picked.step];
  const edge = listAt(view.tree, [...steps, picked.step, "transitions"])[picked.edge];
  return h("section.panel.inspector", { "data-key": [...steps, picked.step, picked.edge].join("/") },
    edge ? edgeForm(editing, edge) : step ? stepForm(editing, step) : trackForm(editing));
}

/** @param {Editing} editing */
const stepIDs = ({ view, steps }) => listAt(view.tree, steps).map((step) => String(step.id));

/** @param {Editing} editing @param {any} step */
function stepForm(editing, step) {
  const { draft, view, steps, picked } = editing;
  const i = picked.step;
  const ids = stepIDs(editing);
  const key = (/** @type {string} */ name) => [...steps, i, name];
  /**
   * A second click may come before the first is answered, when place i has another step.
   * @param {number} next @param {(tree: any) => Edit[]} plan
   */
  const editAndPick = (next, plan) => draft.edit((tree) => (at(tree, key("id")) === step.id ? plan(tree) : []))
    .then(then(() => picked.step === i && (picked.step = next)));
  return [
    h("h2", {}, "Step", h("span.end", {},
      iconButton("↑", "Move the step up", () => editAndPick(i - 1, (tree) => swapSteps(tree, steps, i - 1)), i === 0),
      iconButton("↓", "Move the step down", () => editAndPick(i + 1, (tree) => swapSteps(tree, steps, i)), i === ids.length - 1),
      iconButton("×", "Remove the step", () => editAndPick(Math.max(0, i - 1), (tree) => removeStep(tree, steps, i)), ids.length === 1))),
    h("div.pair", {},
      textField("Id", step.id, (id) => id.trim() && draft.edit((tree) => renameStep(tree, steps, i, id.trim()))),
      textField("Label", step.label, (label) => draft.set(key("label"), label), { placeholder: String(step.id ?? "") }),
      selectField("Gate", step.gate ?? "auto", ["auto", "review"], (gate) => draft.set(key("gate"), gate)),
      selectField("Test level", step.test ?? "none", ["none", "plan", "changed", "full"], (level) => draft.set(key("test"), level)),
      (step.gate === "review" || step.max_rounds !== undefined) &&
        textField("Most rounds", step.max_rounds, (n) => draft.set(key("max_rounds"), n && Number(n)), { type: "number", min: 1, max: 20, placeholder: 2 })),
    textField("Prompt", step.prompt, (text) => draft.set(key("prompt"), text), { rows: 3, placeholder: "What to do in this step" }),
    h("fieldset", {}, h("legend", {}, "Edges"),
      listAt(view.tree, key("transitions")).map((edge, n) =>
        button([h("code", {}, String(edge.event)), h("span.muted", {}, ` → ${edge.to}`)], then(() => (picked.edge = n)), { class: "line" })),
      ids.length > 1 && adder("Add an edge to", ids.filter((_, n) => n !== i), (id) => draft.edit((tree) => addEdge(tree, steps, i, ids.indexOf(id))))),
    h("fieldset", {}, h("legend", {}, "Skills"),
      listAt(view.tree, key("skills")).map((skill, n) => h("div.row", {}, h("code", {}, String(skill.id)),
        h("span.end", {}, iconButton("×", `Remove the skill ${skill.id}`, () => draft.edit((tree) => [removeItem(tree, key("skills"), n)]))))),
      nameForm("Search skills", "Add", (id) => draft.edit((tree) => [append(tree, key("skills"), { id })]), { list: "skills" })),
    guardsForm(editing, [...steps, i], true),
  ];
}

/** @param {Editing} editing @param {any} edge */
function edgeForm(editing, edge) {
  const { draft, view, steps, picked, bench } = editing;
  const [edges, n] = [[...steps, picked.step, "transitions"], picked.edge];
  const actions = [...edges, n, "actions"];
  const back = then(() => (picked.edge = -1));
  /** @param {any} tree @param {string} type */
  const placeOf = (tree, type) => listAt(tree, actions).findIndex((action) => action.type === type);
  return [
    h("h2", {}, "Edge from", button(stepIDs(editing)[picked.step], back, { class: "link" }),
      h("span.end", {}, iconButton("×", "Remove the edge", () => draft.edit((tree) => [removeItem(tree, edges, n)]).then(back)))),
    h("div.pair", {},
      textField("Event", edge.event, (event) => draft.set([...edges, n, "event"], event.trim())),
      selectField("Leads to", edge.to, stepIDs(editing), (to) => draft.set([...edges, n, "to"], to))),
    h("fieldset", {}, h("legend", {}, "Actions"), bench.actions.map((type) => checkField(type, placeOf(view.tree, type) >= 0,
      (on) => draft.edit((tree) => [on ? append(tree, actions, { type }) : removeItem(tree, actions, placeOf(tree, type))])))),
    guardsForm(editing, [...edges, n], false),
  ];
}

/** @param {Editing} editing */
function trackForm({ draft, view, steps }) {
  const track = steps.slice(0, -1);
  const flat = track.length === 0;
  const route = [...track, "route"];
  /** @param {string[]} words */
  const setKeywords = (words) => draft.edit((tree) => {
    if (words.length > 0) return [set([...route, "keywords"], words)];
    return [remove(Object.keys(at(tree, route) ?? {}).length > 1 ? [...route, "keywords"] : route)];
  });
  return [
    h("h2", {}, flat ? "Workflow settings" : "Track settings"),
    textField("Workflow description", view.tree.description, (text) => draft.set(["description"], text), { rows: 2 }),
    !flat && textField("Label", at(view.tree, [...track, "label"]), (text) => draft.set([...track, "label"], text), { placeholder: track[1] }),
    listField("Keywords", at(view.tree, [...route, "keywords"]), setKeywords, { rows: 4, about: "Routing offers it for a request with these words. Put each on a line of its own." }),
    flat ? checkField("Keep documents in openspec/changes/", view.tree.openspec === true, (on) => draft.set(["openspec"], on || undefined)) :
      selectField("Spec", at(view.tree, [...track, "spec"]), [["", "as the Workflow says"], "openspec", "none"], (spec) => draft.set([...track, "spec"], spec), "With openspec, a Change’s documents live in openspec/changes/."),
    h("small", {}, flat ? "Edit the rest of route in the YAML." : "Edit exclude, priority, fallback and automation in the YAML."),
    !flat && h("div.row", {}, button("Delete this Track", () => draft.edit(() => [remove(track)]), { class: "danger", disabled: Object.keys(view.tree.tracks).length < 2 })),
  ];
}
