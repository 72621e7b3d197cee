// Steps in a row or a column. An edge to the next step is straight; a return
// curves round one side, and any other edge round the other.

import { svg } from "./dom.js";
import { cut } from "./format.js";

/**
 * @typedef {import("./dom.js").Props} Props
 * @typedef {{label: string, note: string, props: Props, extra?: (width: number, height: number) => import("./dom.js").Child}} GraphNode
 * @typedef {{from: number, to: number, label: string, props: Props}} GraphEdge
 */

const margin = 10;
const longest = 28;
const textWidth = (/** @type {string} */ text) => Math.round(cut(text, longest).length * 6.4) + 8;

/** @param {string} name @param {GraphNode[]} nodes @param {GraphEdge[]} edges @param {boolean} vertical */
export function graph(name, nodes, edges, vertical) {
  const width = Math.max(vertical ? 152 : 120, ...nodes.flatMap(({ label, note }) => [textWidth(label) * 1.15 + 12, textWidth(note)]));
  const height = 48;
  // "Along" runs with the steps and "across" at right angles to them.
  const [along, across, gap] = vertical ? [height, width, 42] : [width, height, 34];
  const start = (/** @type {number} */ i) => margin + i * (along + gap);
  const wires = route(edges, vertical ? 16 : 24);
  // In a column, the names of the straight edges lie between the steps and the lanes of that side.
  const overhang = vertical ? Math.max(0, ...wires.filter((w) => w.side === 0).map((w) => textWidth(w.label) - across / 2)) : 0;
  for (const wire of wires) wire.reach += wire.side > 0 ? overhang : 0;
  const room = (/** @type {number} */ side) =>
    Math.max(0, ...wires.filter((w) => w.side === side).map((w) => w.reach + (vertical ? textWidth(w.label) : 12)));
  const middle = margin + room(vertical ? -1 : 1) + across / 2;
  /** @param {number} a @param {number} c */
  const at = (a, c) => (vertical ? [middle + c, a] : [a, middle - c]);
  const [totalAlong, totalAcross] = [start(nodes.length) - gap + margin, middle + across / 2 + room(vertical ? 1 : -1) + margin + (vertical ? 16 : 0)];
  const [w, h] = vertical ? [totalAcross, totalAlong] : [totalAlong, totalAcross];

  /** Edges of one name that run together are named once. @param {Wire} wire */
  const isNamed = ({ from, to, side, reach, label }) => vertical || !wires.some((w) => w.to === to && w.side === side && w.reach === reach && w.label === label && (w.from - from) * side < 0);

  /** @param {Wire} wire */
  function drawWire(wire) {
    const { from, to, side, reach } = wire;
    let line, head, label;
    if (side === 0) {
      const end = start(to);
      line = `M${at(start(from) + along, 0)}L${at(end - 6, 0)}`;
      head = [at(end, 0), at(end - 7, -4), at(end - 7, 4)];
      label = vertical && at(end - gap / 2 + 3, 12);
    } else {
      // Each end is on the half of its step that faces the other, so that edges in a row do not cross.
      const near = to < from ? 0.3 : 0.7;
      const [a, b] = [start(from) + along * near, start(to) + along * (1 - near)];
      const [edge, far, turn] = [side * across / 2, side * (across / 2 + reach), Math.sign(b - a) * 8];
      line = `M${at(a, edge)}L${at(a, far - side * 8)}Q${at(a, far)} ${at(a + turn, far)}L${at(b - turn, far)}Q${at(b, far)} ${at(b, far - side * 8)}L${at(b, edge + side * 6)}`;
      head = [at(b, edge), at(b - 4, edge + side * 7), at(b + 4, edge + side * 7)];
      label = vertical ? at(a + turn + 4, side * (across / 2 + Math.max(...wires.filter((o) => o.side === side).map((o) => o.reach)) + 6)) : at(a + turn, side > 0 ? far + 5 : far - 14);
    }
    const anchor = side < 0 ? "end" : "start";
    return svg(side < 0 ? "g.edge.back" : "g.edge", wire.props, svg("title", {}, wire.label),
      svg("path.hit", { d: line }), svg("path.line", { d: line }), svg("polygon", { points: head.join(" ") }),
      label && isNamed(wire) && svg("text", { x: label[0], y: label[1], "text-anchor": anchor }, cut(wire.label, longest)));
  }

  /** @param {GraphNode} node @param {number} i */
  function drawNode(node, i) {
    const [x, y] = at(start(i), vertical ? -across / 2 : across / 2);
    return svg("g.node", { ...node.props, transform: `translate(${x} ${y})` }, svg("title", {}, node.label),
      svg("rect", { width, height, rx: 8 }),
      svg("text.label", { x: width / 2, y: node.note ? 21 : 29 }, cut(node.label, longest)),
      node.note && svg("text.note", { x: width / 2, y: 37 }, cut(node.note, longest)),
      node.extra?.(width, height));
  }

  return svg("svg.graph", { width: w, height: h, viewBox: `0 0 ${w} ${h}`, role: "group", "aria-label": name },
    svg("g", {}, wires.map(drawWire)), svg("g", {}, nodes.map(drawNode)));
}

/** @typedef {GraphEdge & {side: number, reach: number}} Wire */

/**
 * route gives each edge a side, and a lane there that no edge to another step
 * uses along its way. Shorter edges get the inner lanes.
 * @param {GraphEdge[]} edges @param {number} laneGap @returns {Wire[]}
 */
function route(edges, laneGap) {
  /** @type {Wire[]} */
  const wires = [];
  const span = (/** @type {GraphEdge} */ e) => Math.abs(e.to - e.from);
  for (const edge of edges.toSorted((a, b) => span(a) - span(b))) {
    const straight = edge.to === edge.from + 1 && !wires.some((w) => w.side === 0 && w.from === edge.from);
    const side = straight ? 0 : edge.to > edge.from ? 1 : -1;
    const crossed = wires.filter((w) => w.side === side && (w.to !== edge.to || w.from === edge.from) &&
      Math.min(w.from, w.to) < Math.max(edge.from, edge.to) && Math.min(edge.from, edge.to) < Math.max(w.from, w.to));
    let reach = 18;
    while (crossed.some((w) => w.reach === reach)) reach += laneGap;
    wires.push({ ...edge, side, reach });
  }
  return wires;
}
