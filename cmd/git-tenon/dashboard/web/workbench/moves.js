// What the editor's gestures mean as edits. `steps` is the path of a Track's steps.

import { append, at, insert, listAt, move, remove, removeItem, set } from "./draft.js";

/** @param {string} wanted @param {unknown[]} taken */
function unused(wanted, taken) {
  let name = wanted;
  for (let n = 2; taken.includes(name); n++) name = `${wanted}-${n}`;
  return name;
}

/** edgesOf lists every edge with its path and the places of its ends. @param {any} tree @param {Path} steps */
export function edgesOf(tree, steps) {
  const places = new Map(listAt(tree, steps).map((step, i) => [String(step.id), i]));
  return listAt(tree, steps).flatMap((_, from) => listAt(tree, [...steps, from, "transitions"]).map((edge, index) =>
    ({ edge, from, index, to: places.get(String(edge.to)) ?? -1, path: [...steps, from, "transitions", index] })));
}

/** @param {any} tree @param {Path} steps @param {number} from @param {number} to */
export function addEdge(tree, steps, from, to) {
  const [source, target] = [from, to].map((i) => listAt(tree, steps)[i].id);
  const edges = [...steps, from, "transitions"];
  const event = unused(to > from ? `${source}-complete` : `back-to-${target}`, listAt(tree, edges).map((edge) => edge.event));
  return [append(tree, edges, { event, to: target })];
}

/** addStep puts a step after another, on the way that led on from there. @param {any} tree @param {Path} steps @param {number} after @param {string} id */
export function addStep(tree, steps, after, id) {
  const all = listAt(tree, steps);
  if (all.length === 0) return [insert([...steps, 0], { id })];
  const onward = edgesOf(tree, steps).find(({ from, to, edge }) => from === after && to === after + 1 && edge.event !== "scope-expanded");
  if (onward) return [set([...onward.path, "to"], id), insert([...steps, after + 1], { id, transitions: [{ event: `${id}-complete`, to: onward.edge.to }] })];
  const event = unused(`${all[after].id}-complete`, listAt(tree, [...steps, after, "transitions"]).map((edge) => edge.event));
  return [append(tree, [...steps, after, "transitions"], { event, to: id }), insert([...steps, after + 1], { id })];
}

/** removeStep leads the edges that went forward into a step on to its successor, and drops the others. @param {any} tree @param {Path} steps @param {number} gone */
export function removeStep(tree, steps, gone) {
  const edges = edgesOf(tree, steps);
  const next = edges.find(({ from, to, edge }) => from === gone && to > gone && edge.event !== "scope-expanded")?.edge.to;
  const edits = edges.filter(({ from, to }) => to === gone && from !== gone).reverse().map(({ from, index, path }) =>
    (next !== undefined && from < gone ? set([...path, "to"], next) : removeItem(tree, path.slice(0, -1), index)));
  return [...edits, remove([...steps, gone])];
}

/** swapSteps exchanges a step with the next, and keeps the straight edges straight. @param {any} tree @param {Path} steps @param {number} upper */
export function swapSteps(tree, steps, upper) {
  const all = listAt(tree, steps);
  const [a, b] = [all[upper].id, all[upper + 1].id];
  const straight = (/** @type {number} */ i) => edgesOf(tree, steps).find(({ from, to, edge }) => from === i && to === i + 1 && edge.event !== "scope-expanded");
  const [into, between, onward] = [upper - 1, upper, upper + 1].map(straight);
  /** @type {Edit[]} */
  const edits = [];
  if (between) {
    if (into) edits.push(set([...into.path, "to"], b));
    edits.push(...(onward ? [set([...onward.path, "to"], a)] : [append(tree, [...steps, upper + 1, "transitions"], { event: `${b}-complete`, to: a })]));
    edits.push(onward ? set([...between.path, "to"], onward.edge.to) : removeItem(tree, between.path.slice(0, -1), between.index));
  }
  return [...edits, move([...steps, upper], [...steps, upper + 1])];
}

/** renameStep takes the edges that lead to it along. @param {any} tree @param {Path} steps @param {number} i @param {string} id */
export const renameStep = (tree, steps, i, id) =>
  [set([...steps, i, "id"], id), ...edgesOf(tree, steps).filter(({ to }) => to === i).map(({ path }) => set([...path, "to"], id))];

/** addTrack makes a flat Workflow's steps its first Track. @param {any} tree @param {string} id */
export function addTrack(tree, id) {
  if (at(tree, ["tracks", id]) !== undefined) return [];
  if (!tree.steps) return [set(["tracks", id], { steps: [{ id: "build" }] })];
  return ["route", "steps"].filter((key) => tree[key]).map((key) => move([key], ["tracks", id, key]));
}
