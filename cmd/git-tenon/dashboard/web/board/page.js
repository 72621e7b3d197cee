// The Board: every Change, under four tabs.

import { h } from "../lib/dom.js";
import { href } from "../lib/format.js";
import { loaded, search, tabs } from "../lib/parts.js";
import { remote, then } from "../lib/state.js";
import { activeView, endedView, toReview } from "./changes.js";
import { queueTab } from "./queue.js";
import { reportView } from "./report.js";

/** @returns {Page} */
export function boardPage() {
  /** @type {import("../lib/state.js").Remote<Board>} */
  const active = remote("board");
  /** @type {import("../lib/state.js").Remote<Board>} */
  const ended = remote("ended");
  /** @type {import("../lib/state.js").Remote<Figures>} */
  const report = remote("report");
  const queue = queueTab();
  /** @type {import("./changes.js").Sieve} */
  const sieve = { words: "", limits: new Map() };
  let tab = "";

  return {
    title() {
      const waiting = toReview(active.value?.cards ?? []).length;
      return waiting > 0 ? `(${waiting}) Board` : "Board";
    },
    refresh: () => Promise.all([active.refresh(), tab === "ended" && ended.again(), tab === "report" && report.again()]),
    tick: async () => tab === "queue" && queue.refresh(),
    view(parts) {
      const before = tab;
      tab = ["queue", "ended", "report"].includes(parts[1]) ? parts[1] : "active";
      if (tab !== before) (tab === "report" ? report : ended).again();
      /** @param {string} name @param {string} label @param {number} [count] */
      const link = (name, label, count) => ({ href: href("board", name), label, count, current: tab === name });
      return [
        h("div.bar", {},
          tabs("Board", [link("active", "Active", active.once().value?.cards.length), link("queue", "AFK queue"), link("ended", "Ended"), link("report", "Report")]),
          (tab === "active" || tab === "ended") && search("Search Changes  /", sieve.words, then((words) => (sieve.words = words)))),
        h("div.stack", { "data-key": tab },
          tab === "active" && loaded(active, (board) => activeView(board, sieve)),
          tab === "ended" && loaded(ended, (board) => endedView(board, sieve)),
          tab === "report" && loaded(report, reportView),
          tab === "queue" && queue.view()),
      ];
    },
  };
}
