// Changes as cards in their steps, and the ended ones as a table.

import { h } from "../lib/dom.js";
import { count, href, person, planName } from "../lib/format.js";
import { badge, button, command, empty, stateBadge, table, when } from "../lib/parts.js";
import { then } from "../lib/state.js";

/** Sieve is the search, and how far each list has been unfolded. @typedef {{words: string, limits: Map<string, number>}} Sieve */

/** @param {Card[]} cards @param {Sieve} sieve */
function matching(cards, sieve) {
  const words = sieve.words.toLowerCase().split(/\s+/);
  return cards.filter((c) => {
    const about = [c.change, c.title, planName(c.workflow, c.track), c.branch, c.step, c.author, c.state].join(" ").toLowerCase();
    return words.every((word) => about.includes(word));
  });
}

/** fold gives a long list's first cards, and a button for more. @param {string} name @param {Card[]} cards @param {number} first @param {Sieve} sieve */
function fold(name, cards, first, sieve) {
  const limit = sieve.limits.get(name) ?? first;
  const more = cards.length > limit && button(`${(cards.length - limit).toLocaleString("en")} more`, then(() => sieve.limits.set(name, limit + 60)), { class: "more" });
  return { shown: cards.slice(0, limit), more };
}

/** @param {Card} a @param {Card} b */
const newestFirst = (a, b) => Date.parse(b.since) - Date.parse(a.since);

/** @param {Sieve} sieve */
const noMatch = (sieve) => empty(`No Change matches “${sieve.words}”`, "Search by name, title, Workflow, step, branch or author.");

/** @param {Board} board @param {Sieve} sieve */
export function activeView(board, sieve) {
  if (board.cards.length === 0) {
    return empty("No active Changes", "Start one, and it appears here.", command("git tenon init my-change --branch my-change"),
      "Or fetch your team’s.", command("git tenon sync"));
  }
  const cards = matching(board.cards, sieve).sort(newestFirst);
  if (cards.length === 0) return noMatch(sieve);
  const unreadable = cards.filter((card) => card.state === "unreadable");
  const lanes = board.lanes
    .map((lane) => ({ lane, here: cards.filter((c) => c.state === "active" && c.workflow === lane.workflow && c.track === lane.track) }))
    .sort((a, b) => b.here.length - a.here.length);
  return [
    waiting(cards, sieve),
    lanes.map(({ lane, here }) => laneView(lane, here, sieve)),
    unreadable.length > 0 && h("div.notice.bad", {}, h("p", {}, `Cannot read ${unreadable.map((card) => card.change).join(", ")}.`), command("git tenon fsck")),
  ];
}

/** Those who asked come first, and then those who have waited longest. @param {Card[]} cards newest first */
export const toReview = (cards) => ["requested", "needed"].flatMap((review) => cards.filter((card) => card.review === review).reverse());

/** @param {Card[]} cards @param {Sieve} sieve */
function waiting(cards, sieve) {
  const all = toReview(cards);
  const { shown, more } = fold("waiting", all, 6, sieve);
  return h("section.waiting", {}, h("h2", {}, "Waiting for your review", h("span.count", {}, all.length)),
    all.length === 0 && h("p.muted", {}, "Nothing. A Change comes here when it reaches a review gate."),
    h("div.cards", {}, shown.map((card) => cardView(card, `${planName(card.workflow, card.track)} › ${card.step}`))), more);
}

/** @param {Lane} lane @param {Card[]} cards @param {Sieve} sieve */
function laneView(lane, cards, sieve) {
  if (cards.length === 0) return null;
  const name = planName(lane.workflow, lane.track);
  return h("section.lane", { "data-key": name },
    h("h2", {}, h("a", { href: href("workbench", lane.workflow, lane.track) }, name), lane.label !== lane.track && lane.track && h("span.muted", {}, lane.label),
      h("span.muted.end", {}, count(cards.length, "Change"))),
    h("div.columns", {}, lane.steps.map((step) => {
      const here = cards.filter((card) => card.step === step.id);
      const { shown, more } = fold(`${name}/${step.id}`, here, 8, sieve);
      return h("div.column", { class: here.length === 0 && "vacant", "data-step": step.id },
        h("h3", {}, step.label, step.gate === "review" && h("span.gate", { title: "Review gate", role: "img", "aria-label": "review gate" }), here.length > 0 && h("span.count", {}, here.length)),
        shown.map((card) => cardView(card, "")), more);
    })));
}

/** @param {Card} card @param {string} place */
const cardView = (card, place) =>
  h("a.card", { href: href("change", card.id), "data-item": true, "data-key": card.id },
    h("div.row", {}, h("strong", {}, card.change),
      card.review === "requested" && badge("requested", "warn"), card.review === "approved" && stateBadge("approved")),
    card.title && h("p.title", {}, card.title),
    h("p.meta", {}, place && h("span", {}, place), h("span", {}, person(card.author)), when(card.since)));

/** @param {Board} board @param {Sieve} sieve */
export function endedView(board, sieve) {
  if (board.cards.length === 0) return empty("No Change has ended yet", "A Change ends when it leaves its last step.", command("git tenon task finish"));
  const { shown, more } = fold("ended", matching(board.cards, sieve).sort(newestFirst), 60, sieve);
  if (shown.length === 0) return noMatch(sieve);
  return [
    table(["Change", "Title", "Workflow", "Outcome", "Last step", "Author", "Ended"], shown.map((card) => [
      h("a", { href: href("change", card.id), "data-item": true }, card.change), card.title, planName(card.workflow, card.track),
      stateBadge(card.state), card.step, person(card.author), when(card.since),
    ])),
    more,
  ];
}
