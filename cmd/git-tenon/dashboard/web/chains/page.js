// Chains: the list with the held asks, or one Chain with its run.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { nameForm } from "../lib/fields.js";
import { count, href } from "../lib/format.js";
import { badge, decisive, empty, loaded, refusal } from "../lib/parts.js";
import { Action, remote, session } from "../lib/state.js";
import { chainEditor } from "./editor.js";
import { commandView, runPanel } from "./run.js";

/** @param {string} name @returns {Page} */
export function chainsPage(name) {
  /** @type {import("../lib/state.js").Remote<ChainList>} */
  const list = remote("chains");
  if (!name) return listPage(list);
  const editor = chainEditor(name, () => list.refresh());
  const run = runPanel(name);
  return {
    title: () => name,
    refresh: () => Promise.all([list.refresh(), editor.refresh(), run.refresh()]),
    view: () => loaded(list, ({ chains }) => h("div.halves", {}, editor.view(chains), run.view(!editor.isEdited() && chains.some((chain) => chain.name === name)))),
  };
}

/** @param {import("../lib/state.js").Remote<ChainList>} list @returns {Page} */
function listPage(list) {
  const action = new Action();
  /** @param {string} id @param {boolean} trust */
  const decide = (id, trust) => action.run(() => post("held", { id, trust }).then(() => list.refresh()));

  /** @param {ChainList["held"]} held */
  const heldView = (held) =>
    h("section.waiting", {}, h("h2", {}, "Held for your review", h("span.count", {}, held.length)),
      h("p.muted", {}, "Unattended runs stopped at these commands. One that you trust runs in this clone without asking."),
      held.map((command) => h("div.notice.warn", { "data-key": command.id }, commandView(command), h("div.row", {},
        decisive("Trust", () => decide(command.id, true), { disabled: session.agent || action.busy }),
        decisive("Don’t run", () => decide(command.id, false), { disabled: action.busy })))));

  /** @param {ChainInfo} chain */
  const card = (chain) =>
    h("a.card", { href: href("chains", chain.name), "data-item": true },
      h("div.row", {}, h("strong", {}, chain.name), !chain.valid && badge("invalid", "bad")),
      h("p.title", {}, chain.description || chain.problems[0]?.message),
      chain.valid && h("p.meta", {}, h("span", {}, count(chain.steps, "step")), h("span", {}, chain.file)));

  return {
    title: () => "Chains",
    refresh: () => list.refresh(),
    view: () => [
      h("div.bar", {}, h("div.heading", {}, h("h1", {}, "Chains"), h("p.muted", {}, "Skills, commands and other Chains, run from top to bottom.")),
        nameForm("New Chain", "Create", (name) => (location.hash = href("chains", name)))),
      h("div", {}, refusal(action.error)),
      loaded(list, ({ chains, held }) => [
        held.length > 0 && heldView(held),
        chains.length > 0 ? h("div.cards", {}, chains.map(card)) : empty("No Chains yet", "Type a name above, such as pre-pr-checks, and add the steps that you run before a pull request."),
      ]),
    ],
  };
}
