// A Workflow being edited. Its YAML text is the only state: the server makes each
// edit to the text, and says what the result holds and what is wrong with it.

import { get, post, refusalOf } from "../lib/api.js";
import { redraw } from "../lib/state.js";

/** Drafts outlive their page, so that looking elsewhere loses nothing. @type {Map<string, WorkflowDraft>} */
export const drafts = new Map();

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.view?.edited)) event.preventDefault();
});

export class WorkflowDraft {
  /** @type {DraftView | undefined} */ view;
  /** @type {import("../lib/api.js").Refusal | undefined} */ error;
  /** typed is YAML that the server has not judged yet. @type {string | undefined} */ typed;
  /** @type {string[]} */ past = [];
  pending = 0;
  #queue = Promise.resolve();
  #pause = 0;

  /** @param {string} name @param {DraftView} [view] */
  constructor(name, view) {
    this.name = name;
    this.view = view;
    drafts.set(name, this);
  }

  /** Each request starts from the answer to the one before. @param {() => Promise<DraftView | undefined>} ask */
  #next(ask) {
    this.pending++;
    const turn = async () => {
      try {
        this.view = await ask();
      } catch (error) {
        this.error = refusalOf(error);
      } finally {
        this.pending--;
        redraw();
      }
    };
    // An edit that threw must not keep the draft from ever being saved.
    return (this.#queue = this.#queue.then(turn, turn));
  }

  /** @param {string} path @param {object} more @returns {Promise<DraftView>} */
  #send = (path, more = {}) => post(path, { name: this.name, text: this.view?.text, base: this.view?.base, ...more });

  /** @param {(tree: any) => Edit[]} plan is given the tree as the edits before have left it. */
  edit(plan) {
    this.#flush();
    this.error = undefined;
    return this.#next(async () => this.#remember(await this.#send("workflow/revise", { edits: plan(this.view?.tree) })));
  }

  /** @param {DraftView} next */
  #remember(next) {
    if (this.view && next.text !== this.view.text) this.past.push(this.view.text);
    return next;
  }

  /** set takes "" and undefined to mean "leave the key out". @param {Path} path @param {unknown} value */
  set = (path, value) => this.edit(() => [value === "" || value === undefined ? remove(path) : set(path, value)]);

  /** @param {string} text */
  type(text) {
    this.typed = text;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#flush(), 250);
    redraw();
  }

  #flush() {
    clearTimeout(this.#pause);
    const text = this.typed;
    if (text === undefined) return;
    this.error = undefined;
    this.#next(async () => {
      const next = this.#remember(await this.#send("workflow/revise", { typed: text }));
      if (this.typed === text) this.typed = undefined;
      return next;
    });
  }

  undo() {
    this.#flush();
    this.error = undefined;
    return this.#next(() => this.#send("workflow/revise", { text: this.past.pop() ?? this.view?.text }));
  }

  save() {
    this.#flush();
    this.error = undefined;
    return this.#next(() => this.#send("workflow/save"));
  }

  discard() {
    clearTimeout(this.#pause);
    [this.typed, this.error] = [undefined, undefined];
    return this.#next(async () => this.#remember(await get("workflow", { name: this.name })));
  }

  /** refresh follows the file on disk for as long as the draft has no edits. */
  refresh() {
    return this.#next(async () => {
      if (this.view?.edited || this.typed !== undefined) return this.#send("workflow/revise");
      const stored = await get("workflow", { name: this.name });
      if (stored.base !== this.view?.base) [this.past, this.error] = [[], undefined];
      return stored;
    });
  }
}

/** @param {Path} path @param {unknown} value @returns {Edit} */
export const set = (path, value) => ({ op: "set", path: path.map(String), value });
/** @param {Path} path @param {unknown} value @returns {Edit} */
export const insert = (path, value) => ({ op: "insert", path: path.map(String), value });
/** @param {Path} path @returns {Edit} */
export const remove = (path) => ({ op: "remove", path: path.map(String) });
/** @param {Path} path @param {Path} to @returns {Edit} */
export const move = (path, to) => ({ op: "move", path: path.map(String), to: to.map(String) });

/** at finds a value in a tree of any shape. @param {any} tree @param {Path} path @returns {any} */
export const at = (tree, path) => path.reduce((value, key) => (value && Object.hasOwn(value, key) ? value[key] : undefined), tree);

/** listAt is at for a list, with {} for an item that is null. @param {any} tree @param {Path} path @returns {any[]} */
export function listAt(tree, path) {
  const value = at(tree, path);
  return Array.isArray(value) ? value.map((item) => item ?? {}) : [];
}

/** @param {any} tree @param {Path} path @param {unknown} item */
export const append = (tree, path, item) => insert([...path, listAt(tree, path).length], item);

/** removeItem takes the list away with its last item. @param {any} tree @param {Path} path @param {number} i */
export const removeItem = (tree, path, i) => remove(listAt(tree, path).length === 1 ? path : [...path, i]);
