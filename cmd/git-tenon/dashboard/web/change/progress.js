// Where a Change stands: its graph, its Todo and its fields.

import { h } from "../lib/dom.js";
import { href } from "../lib/format.js";
import { graph } from "../lib/graph.js";
import { badge, panel, stateBadge, withCode } from "../lib/parts.js";

/** @param {Dossier} dossier */
export function pathGraph({ plan, status, sets }) {
  const visits = sets.filter((set) => set.kind === "visit");
  const places = new Map(plan.steps.map((step, i) => [step.id, i]));
  const nodes = plan.steps.map((step, i) => {
    const stays = visits.filter((visit) => visit.step === step.id).length;
    const note = [step.gate === "review" && "review gate", stays > 1 && `${stays} visits`].filter(Boolean).join(" · ");
    const current = status.steps[i].state === "current";
    return { label: step.label, note, props: { class: current ? "current" : (stays > 0 || step.id === status.step.id) && "visited" } };
  });
  const edges = plan.steps.flatMap((step, from) => (step.transitions ?? []).map((edge) => ({
    from, to: places.get(edge.to) ?? from, label: edge.event,
    props: { class: visits.some((visit) => visit.step === step.id && visit.event === edge.event) && "taken" },
  })));
  return graph("The steps, with the path taken", nodes, edges, false);
}

/** centreCurrentStep scrolls a graph that is wider than the screen. */
export function centreCurrentStep() {
  const node = document.querySelector(".scroll .node.current");
  if (!node) return;
  const { x, width } = node.getBoundingClientRect();
  node.closest(".scroll")?.scrollBy(x + width / 2 - innerWidth / 2, 0);
}

/** @param {Status} status */
export const todoPanel = (status) =>
  panel("Todo", h("ol.todo", {}, status.steps.map((step) =>
    h("li", { class: step.state, "aria-current": step.state === "current" && "step", "data-step": step.id },
      h("div.row", {}, h("span.mark", { role: "img", "aria-label": step.state }), h("span.name", {}, step.label),
        step.label.toLowerCase() !== step.id && h("code.muted", {}, step.id),
        step.state === "current" && !!status.step.max_rounds ? badge(`round ${status.step.round} of ${status.step.max_rounds}`) : step.gate === "review" && badge("review")),
      step.state === "current" && h("div.detail", {},
        status.step.prompt && h("p.muted", {}, withCode(status.step.prompt)),
        status.skills?.map((skill) => h("div.row", {}, h("code", {}, skill.id), stateBadge(skill.state))))))));

/** @param {Status} status */
export function fieldsPanel({ fields, dependencies }) {
  if (Object.keys(fields).length + dependencies.length === 0) return null;
  return panel("Fields", h("dl", {},
    Object.entries(fields).map(([name, value]) => [h("dt", {}, name), h("dd.lines", {}, value)]),
    dependencies.length > 0 && [h("dt", {}, "depends on"), dependencies.map((name) => h("dd", {}, h("a", { href: href("change", name) }, name)))]));
}
