// What all pages share: the session, redrawing, and data that keeps itself fresh.

import { get, refusalOf } from "./api.js";

/** @type {Session} */
export const session = { project: "", agent: false, pulse: "" };

let scheduled = false;
let draw = () => {};

/** @param {() => void} how */
export function drawWith(how) {
  draw = how;
}

/** redraw draws the page again, once for all who ask in the same turn. */
export function redraw() {
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    draw();
  });
}

/** then makes a handler that changes something and redraws. @template {unknown[]} A @param {(...args: A) => unknown} change */
export const then = (change) => (/** @type {A} */ ...args) => {
  change(...args);
  redraw();
};

/** Remote is the latest answer to a question. @template T */
export class Remote {
  /** @type {T | undefined} */ value;
  /** @type {import("./api.js").Refusal | undefined} */ error;
  #asked = 0;
  #shown = 0;
  #ask;

  /** @param {() => Promise<T>} ask */
  constructor(ask) {
    this.#ask = ask;
  }

  async refresh() {
    const turn = ++this.#asked;
    const [value, error] = await this.#ask().then((value) => [value, undefined], (error) => [this.value, refusalOf(error)]);
    if (turn < this.#shown) return;
    Object.assign(this, { value, error });
    this.#shown = turn;
    redraw();
  }

  /** once asks unless it already has, so that a view can ask while it is drawn. */
  once() {
    if (this.#asked === 0) this.refresh();
    return this;
  }

  /** again refreshes only what has been asked for. */
  async again() {
    if (this.#asked > 0) await this.refresh();
  }
}

/** @template T @param {string} path @param {Record<string, string | number>} [params] @returns {Remote<T>} */
export const remote = (path, params) => new Remote(() => get(path, params));

/** Action is something that a button does, one at a time. */
export class Action {
  busy = false;
  /** @type {import("./api.js").Refusal | undefined} */ error;

  /** @param {() => Promise<unknown>} work */
  async run(work) {
    if (this.busy) return;
    this.busy = true;
    this.error = undefined;
    redraw();
    try {
      await work();
    } catch (error) {
      this.error = refusalOf(error);
    } finally {
      this.busy = false;
      redraw();
    }
  }
}
