// The figures of `git tenon report`, as charts.

import { h, svg } from "../lib/dom.js";
import { duration, planName } from "../lib/format.js";
import { empty, panel } from "../lib/parts.js";

/** @param {Figures} report */
export function reportView(report) {
  if (report.steps.length === 0) return empty("No figures yet", "Time per step, gates and rework appear once a Change has started.");
  const resolution = report.mean_time_to_resolution_seconds;
  const tracks = [...new Set(report.steps.map(trackOf))];
  return [
    h("div.figures", {},
      figure("Active", report.active), figure("Ended", report.ended), figure("Gates passed", report.gates_passed),
      figure("Gates failed", report.gates_failed), figure("Rework rounds", report.rework_rounds),
      resolution !== null && figure("Mean time to resolution", duration(resolution))),
    tracks.map((track) => {
      const steps = report.steps.filter((step) => trackOf(step) === track);
      return panel(track, h("div.charts", {},
        chart("Mean time in step", steps, (step) => [[step.mean_seconds, "info"]], (step) => duration(step.mean_seconds)),
        chart("Gates passed and failed", steps, (step) => [[step.gates_passed, "good"], [step.gates_failed, "bad"]], (step) => `${step.gates_passed} / ${step.gates_failed}`),
        chart("Rework rounds", steps, (step) => [[step.rework_rounds, "warn"]], (step) => String(step.rework_rounds))));
    }),
  ];
}

/** @param {StepFigures} step */
const trackOf = (step) => planName(step.workflow, step.track ?? "");

/** @param {string} label @param {number | string} value */
const figure = (label, value) => h("div.panel", {}, h("span.muted", {}, label), h("strong", {}, value.toLocaleString("en")));

/**
 * chart has a bar for each step, made of parts with a size and a tone.
 * @param {string} title @param {StepFigures[]} steps @param {(step: StepFigures) => [number, string][]} partsOf @param {(step: StepFigures) => string} words
 */
function chart(title, steps, partsOf, words) {
  const sum = (/** @type {[number, string][]} */ parts) => parts.reduce((total, [size]) => total + size, 0);
  const most = Math.max(1, ...steps.map((step) => sum(partsOf(step))));
  const percent = (/** @type {number} */ size) => `${(100 * size) / most}%`;
  return h("div.chart", {}, h("h3.muted", {}, title), steps.map((step) => [
    h("span", {}, step.step),
    svg("svg", { "aria-hidden": "true" }, partsOf(step).map(([size, tone], i, parts) =>
      svg("rect", { class: tone, x: percent(sum(parts.slice(0, i))), width: percent(size), height: "100%" }))),
    h("span.count", {}, words(step)),
  ]));
}
