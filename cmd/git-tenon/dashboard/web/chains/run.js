// Running a Chain: its steps, its output and its questions.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { visible } from "../lib/format.js";
import { button, decisive, hint, output, refusal, stateBadge, withCode } from "../lib/parts.js";
import { Action, remote } from "../lib/state.js";

/** commandView shows all that a person would be allowing. @param {Command} command */
export const commandView = ({ script, dir, env, instructions, source }) => [
  h("pre.lines", {}, visible(script)),
  h("p.meta", {}, [dir && `in ${dir}`, ...(env ?? []).map((pair) => `with ${pair}`), instructions && `following ${instructions}`, source && `from ${source}`]
    .map((fact) => fact && h("span", {}, visible(fact)))),
];

/** @param {RunStep} step */
const stepView = (step) =>
  h("li", {},
    h("div.row", {}, step.depth > 0 && h("span.count", {}, "› ".repeat(step.depth)), h("span", {}, visible(step.name)),
      h("span.count.end", {}, step.duration_ms !== undefined && `${(step.duration_ms / 1000).toFixed(1)} s`), stateBadge(step.status)),
    step.reason && h("small", {}, withCode(step.reason)), step.status !== "skipped" && hint(step.hint ?? ""),
    step.output && step.mode !== "inherit" && output(step.output));

/** @param {string} name */
export function runPanel(name) {
  const action = new Action();
  /** @type {import("../lib/state.js").Remote<Run | null>} */
  const run = remote("run", { name });
  /** @param {string} verb @param {object} more */
  const doing = (verb, more = {}) => () => action.run(() => post(`run/${verb}`, { name, ...more }).then(() => run.refresh()));

  /** @param {NonNullable<Run["asking"]>} question */
  const askView = ({ id, command, reason }) =>
    h("div.notice.warn", { role: "alert", "data-key": id },
      h("strong", {}, "This command needs your permission"), h("p.muted", {}, withCode(reason)), commandView(command),
      h("div.row", {}, decisive("Run once", doing("answer", { ask: id, run: true }), { class: "primary", disabled: action.busy }),
        decisive("Don’t run", doing("answer", { ask: id, run: false }), { disabled: action.busy })));

  /** @param {boolean} saved */
  function view(saved) {
    const latest = run.once().value;
    return h("section.panel.run", {},
      h("h2", {}, latest ? "Latest run" : "Not run yet", latest && h("span", { role: "status" }, stateBadge(latest.asking ? "waiting" : latest.status)),
        latest?.status === "running" ? button("Stop", doing("stop"), { class: "end", "data-key": "stop" }) : button("Run", doing("start"), { class: "primary end", disabled: !saved || action.busy })),
      h("div.notices", {}, refusal(action.error ?? run.error ?? latest?.failure)),
      h("div", {}, (!saved || !latest) && h("p.muted", {}, saved ? "Each command is checked against your rules before it runs." : "Save the Chain to run it.")),
      latest && [h("ol.steps", {}, latest.steps.map(stepView)), h("div", {}, latest.asking && askView(latest.asking)), latest.output && output(latest.output)]);
  }

  return { view, refresh: () => run.refresh() };
}
