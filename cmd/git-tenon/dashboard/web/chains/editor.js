// The form of one Chain.

import { get, post, refusalOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { checkField, selectField, textField } from "../lib/fields.js";
import { badge, button, empty, iconButton, refusal } from "../lib/parts.js";
import { Action, redraw, Remote, then } from "../lib/state.js";

/** Edited Chains outlive their page. @type {Map<string, ChainDraft>} */
const unsaved = new Map();

addEventListener("beforeunload", (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

/** @type {[string, string][]} */
const kinds = [["skill", "Skill"], ["command", "Command"], ["workflow", "Sub-Chain"]];
/** @type {[string, string][]} */
const outputs = [["inherit", "Inherit"], ["deliverable", "Deliverable"], ["check", "Check"], ["internal", "Internal"]];

/** @param {string} name @param {() => unknown} saved */
export function chainEditor(name, saved) {
  const action = new Action();
  /** @type {Remote<ChainDraft>} */
  const stored = new Remote(() => get("chain", { name }).catch((error) => {
    if (refusalOf(error).code !== "unknown-chain") throw error;
    return { name, description: "", steps: [], file: "", version: "" };
  }));
  /** searching is the step whose skill is being looked for. */
  let searching = { step: -1, search: "" };
  /** @type {Remote<Skill[]>} */
  const skills = new Remote(() => get("skills", { search: searching.search }));

  /** @param {(draft: ChainDraft) => unknown} change */
  function edit(change) {
    const draft = unsaved.get(name) ?? /** @type {ChainDraft} */ (structuredClone(stored.value));
    unsaved.set(name, draft);
    change(draft);
    redraw();
  }

  const save = () => action.run(async () => {
    const draft = /** @type {ChainDraft} */ (unsaved.get(name));
    const [sent, steps] = [JSON.stringify(draft), [...draft.steps]];
    const file = /** @type {ChainDraft} */ (stored.value = await post("chain/save", draft));
    if (JSON.stringify(draft) === sent) unsaved.delete(name);
    // What was typed meanwhile stays, as an edit of the file that has just been written.
    Object.assign(draft, { file: file.file, version: file.version });
    steps.forEach((step, i) => (step.origin = file.steps[i].origin));
    await saved();
  });

  /** @param {number} step @param {string} search */
  function findSkills(step, search) {
    searching = { step, search };
    skills.refresh();
  }

  /** @param {string} kind @param {number} place */
  function add(kind, place) {
    edit((draft) => draft.steps.push({ name: "", kind, ref: "", required: true, pass_output: false, output: "inherit", timeout_s: 0, origin: 0 }));
    if (kind === "skill") findSkills(place, "");
  }

  /** typing is a text field that reports every key. @param {string} label @param {string} value @param {(text: string) => unknown} changed */
  const typing = (label, value, changed, props = {}) => textField(label, value, () => {}, { oninput: (event) => changed(event.target.value), "data-follow": true, ...props });

  /** @param {ChainStep} step @param {number} i @param {(change: Partial<ChainStep>) => void} put @param {ChainInfo[]} chains */
  function refField(step, i, put, chains) {
    if (step.kind === "command") return typing("Command", step.ref, (ref) => put({ ref }), { rows: step.ref.split("\n").length, class: "mono", placeholder: "make check" });
    if (step.kind === "workflow") return selectField("Sub-Chain", step.ref, chains.map((chain) => chain.name).filter((each) => each !== name), (ref) => put({ ref }));
    const found = searching.step === i ? skills.value : undefined;
    return [
      typing("Skill", step.ref, (ref) => [put({ ref }), findSkills(i, ref)], { placeholder: "Search your skills" }),
      h("div.found", {}, found?.length === 0 && h("small", {}, "No skill matches. Add one as .agents/skills/<id>/SKILL.md."),
        found?.map((skill) => button([h("code", {}, skill.id), h("span.muted", {}, ` ${skill.description}`)], () => [put({ ref: skill.id }), (searching.step = -1)], { class: "line" }))),
    ];
  }

  /** @param {ChainStep} step @param {number} i @param {number} total @param {ChainInfo[]} chains */
  function stepView(step, i, total, chains) {
    const put = (/** @type {Partial<ChainStep>} */ change) => edit((draft) => Object.assign(draft.steps[i], change));
    /** @param {number} [to] without it, the step is removed */
    const move = (to) => edit(({ steps }) => {
      const taken = steps.splice(i, 1);
      if (to !== undefined) steps.splice(to, 0, ...taken);
      searching.step = -1;
    });
    return h("li.panel.step", { "data-step": i },
      h("div.row", {}, h("span.count", {}, i + 1),
        h("input.name", { name: "Step name", "aria-label": "Step name", placeholder: "Step name (optional)", value: step.name, oninput: (event) => put({ name: event.target.value }) }),
        h("span.row", {},
          iconButton("↑", "Move the step up", () => move(i - 1), i === 0), iconButton("↓", "Move the step down", () => move(i + 1), i === total - 1),
          iconButton("×", "Remove the step", () => move()))),
      refField(step, i, put, chains),
      h("div.options", {},
        selectField("Output", step.output, outputs, (output) => put({ output })),
        checkField("Required", step.required, (required) => put({ required })),
        checkField("Pass output to next step", step.pass_output, (pass_output) => put({ pass_output }))));
  }

  /** @param {ChainInfo[]} chains */
  function view(chains) {
    const edited = unsaved.has(name);
    const draft = unsaved.get(name) ?? stored.once().value;
    if (!draft) return h("div.stack", {}, h("h1", {}, name), refusal(stored.error));
    return h("div.stack", {},
      h("div.bar", {}, h("div.row.wrap", {}, h("h1", {}, name), edited && badge("unsaved", "warn")),
        h("div.row", {}, button("Discard", then(() => [unsaved.delete(name), (action.error = undefined)]), { disabled: !edited || action.busy }),
          button("Save Chain", save, { class: "primary", disabled: !edited || action.busy }))),
      h("div.notices", {}, refusal(action.error ?? stored.error),
        !edited && chains.find((chain) => chain.name === name)?.problems.map(({ file, line, message }) => h("p.notice.bad", {}, `${file}:${line}: ${message}`))),
      typing("What it does", draft.description, (text) => edit((each) => (each.description = text)), { about: draft.file, rows: draft.description.split("\n").length }),
      h("ol.stack", {}, draft.steps.map((step, i) => stepView(step, i, draft.steps.length, chains))),
      h("div", {}, draft.steps.length === 0 && empty("No steps yet", "Add a skill, a shell command or another Chain. They run from top to bottom.")),
      h("div.row.wrap", {}, kinds.map(([kind, label]) => button(`+ ${label}`, () => add(kind, draft.steps.length)))));
  }

  stored.refresh();
  return { view, refresh: () => stored.refresh(), isEdited: () => unsaved.has(name) };
}
