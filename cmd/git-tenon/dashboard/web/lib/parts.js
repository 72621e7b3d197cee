// The small pieces that every page is made of.

import { h } from "./dom.js";
import { ago, visible } from "./format.js";

/** @typedef {import("./dom.js").Child} Child */

/** @param {Child} label @param {() => unknown} onclick @param {import("./dom.js").Props} props */
export const button = (label, onclick, props = {}) => h("button", { type: "button", onclick, ...props }, label);

/**
 * decisive ignores the second half of a double click, by which time another decision may be in its place.
 * @param {Child} label @param {() => unknown} decide @param {import("./dom.js").Props} props
 */
export const decisive = (label, decide, props = {}) => h("button", { type: "button", onclick: (event) => event.detail < 2 && decide(), ...props }, label);

/** iconButton shows a sign and is named in words. @param {string} sign @param {string} label @param {() => unknown} onclick */
export const iconButton = (sign, label, onclick, disabled = false) =>
  button(sign, onclick, { class: "icon", "aria-label": label, title: label, disabled });

/** @param {string} text @param {string} tone good, warn, bad or info */
export const badge = (text, tone = "") => h("span.badge", { class: tone }, text);

/** @type {Record<string, string>} */
const tones = {
  active: "info", running: "info", requested: "warn", held: "warn", escalated: "warn", stale: "warn", waiting: "warn",
  retrying: "warn",
  finished: "good", approved: "good", passed: "good", done: "good", failed: "bad", unreadable: "bad", blocking: "bad",
};

/** @param {string} state */
export const stateBadge = (state) => badge(state, Object.hasOwn(tones, state) ? tones[state] : "");

/** @param {string} time */
export const when = (time) => h("time", { datetime: time, title: new Date(time).toLocaleString() }, ago(time));

/** withCode shows what is between backticks as code. @param {string} text */
export const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? h("code", {}, part) : part));

/** command is a line to paste, copied by a click. @param {string} text */
export function command(text) {
  /** @param {{currentTarget: HTMLElement}} event */
  const onclick = async ({ currentTarget }) => {
    await navigator.clipboard.writeText(text).then(() => currentTarget.classList.add("copied"), () => getSelection()?.selectAllChildren(currentTarget));
    setTimeout(() => currentTarget.classList.remove("copied"), 1200);
  };
  return h("button.command", { type: "button", title: "Copy", onclick }, visible(text));
}

/** @param {string} text */
export const hint = (text) => text && (text.startsWith("git ") && !text.includes(", ") ? command(text) : h("p.muted", {}, text));

/** @param {Blocker[]} list */
export const blockers = (list) =>
  h("ul.blockers", {}, list.map((b) => h("li", {}, h("p", {}, b.message), b.command ? command(b.command) : hint(b.hint))));

/** @param {(Pick<Fault, "message" | "hint"> & {blockers?: Blocker[]}) | null | undefined} error */
export const refusal = (error) =>
  error && h("div.notice.bad", { role: "alert" }, h("p.lines", {}, error.message), error.blockers?.length ? blockers(error.blockers) : hint(error.hint));

/** empty says what to do where there is nothing yet. @param {string} title @param {Child[]} next */
export const empty = (title, ...next) => h("div.empty", {}, h("h3", {}, title), next.map((part) => (typeof part === "string" ? h("p", {}, part) : part)));

/** @param {Child} title @param {Child[]} body */
export const panel = (title, ...body) => h("section.panel", {}, h("h2", {}, title), body);

/** @template T @param {import("./state.js").Remote<T>} source @param {(value: T) => Child} show @returns {Child} */
export function loaded(source, show) {
  const { value, error } = source.once();
  if (value === undefined) return refusal(error) ?? h("p.loading", {}, "Loading…");
  return [h("div", {}, error?.code !== "offline" && refusal(error)), show(value)];
}

/** @param {string} label @param {{href: string, label: string, current: boolean, count?: number}[]} links */
export const tabs = (label, links) =>
  h("nav.tabs", { "aria-label": label }, links.map((link) =>
    h("a", { href: link.href, "aria-current": link.current && "page" }, link.label, !!link.count && h("span.count", {}, link.count.toLocaleString("en")))));

/** @param {string[]} columns @param {Child[][]} rows */
export const table = (columns, rows) =>
  h("div.table", {}, h("table", {},
    h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell)))))));

/** @param {string} label @param {string} value @param {(text: string) => unknown} changed */
export const search = (label, value, changed) =>
  h("input.search", { type: "search", placeholder: label, "aria-label": label, value, oninput: (event) => changed(event.target.value) });

/** output shows a command's output without its colour codes, following its end. @param {string} text */
export const output = (text) =>
  h("div.output", { tabindex: 0, role: "log" }, h("pre", {}, visible(text.replace(/\x1b\[[0-9;?]*[A-Za-z]/g, "").replace(/\r\n?/g, "\n"))));
