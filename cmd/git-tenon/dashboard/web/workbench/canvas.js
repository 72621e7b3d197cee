// The drawing of a Track, in which steps and edges are picked and edges are drawn.

import { svg } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { graph } from "../lib/graph.js";
import { then } from "../lib/state.js";
import { listAt } from "./draft.js";
import { addEdge, edgesOf } from "./moves.js";

/** @param {import("./editor.js").Editing} editing */
export function canvas({ draft, view, steps, picked }) {
  /** @param {Path} path @param {boolean} current */
  function look(path, current) {
    const [first, last] = view.lines[path.join("/")] ?? [0, -1];
    return view.problems.some(({ line }) => first <= line && line <= last) ? `invalid${current ? " current" : ""}` : current && "current";
  }
  /** @param {string} label @param {number} step @param {number} edge */
  function pickable(label, step, edge) {
    const onclick = then(() => Object.assign(picked, { step, edge }));
    /** @param {KeyboardEvent} event */
    function onkeydown(event) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onclick();
    }
    return { tabindex: 0, role: "button", "aria-label": label, onclick, onkeydown };
  }
  /** @param {number} from @param {number} to */
  const connect = (from, to) => draft.edit((tree) => {
    Object.assign(picked, { step: from, edge: listAt(tree, [...steps, from, "transitions"]).length });
    return addEdge(tree, steps, from, to);
  });

  const nodes = listAt(view.tree, steps).map((step, i) => ({
    label: String(step.label ?? step.id ?? "?"),
    note: [step.gate === "review" && "review gate", step.test && step.test !== "none" && `tests ${step.test}`, step.guards?.length && count(step.guards.length, "guard")].filter(Boolean).join(" · "),
    props: { class: look([...steps, i], picked.step === i && picked.edge < 0), "data-step": i, "data-item": true, ...pickable(`Step ${step.id}`, i, -1) },
    /** @param {number} width @param {number} height */
    extra: (width, height) => svg("circle.port", { cx: width - 22, cy: height, r: 6, onpointerdown: (event) => drag(event, (to) => to !== i && connect(i, to)) },
      svg("title", {}, "Drag to another step to draw an edge")),
  }));
  const edges = edgesOf(view.tree, steps).filter(({ to }) => to >= 0).map(({ edge, from, to, index, path }) => ({
    from, to, label: String(edge.event ?? "?"),
    props: { class: look(path, picked.step === from && picked.edge === index), ...pickable(`Edge ${edge.event}`, from, index) },
  }));
  return graph("The Track’s steps and edges", nodes, edges, true);
}

/** drag draws a line after the pointer until it is let go. @param {PointerEvent} down @param {(step: number) => unknown} dropped */
function drag(down, dropped) {
  const drawing = /** @type {SVGSVGElement} */ (/** @type {SVGElement} */ (down.target).ownerSVGElement);
  const point = (/** @type {PointerEvent} */ event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM()?.inverse());
    return `${x} ${y}`;
  };
  const [start, line, done] = [point(down), svg("path.drawing"), new AbortController()];
  const { signal } = done;
  down.preventDefault();
  addEventListener("pointermove", (event) => {
    line.setAttribute("d", `M${start}L${point(event)}`);
    drawing.append(line);
  }, { signal });
  addEventListener("pointerup", (event) => {
    const target = document.elementFromPoint(event.clientX, event.clientY)?.closest(".node");
    done.abort();
    if (target) dropped(Number(target.getAttribute("data-step")));
  }, { signal });
  addEventListener("pointercancel", () => done.abort(), { signal });
  signal.addEventListener("abort", () => line.remove());
}
