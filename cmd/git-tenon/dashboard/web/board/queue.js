// The AFK queue, and the log of one of its Changes.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/format.js";
import { button, command, empty, hint, loaded, output, panel, stateBadge, table, when } from "../lib/parts.js";
import { Remote, remote, then } from "../lib/state.js";

export function queueTab() {
  /** @type {Remote<Queued[]>} */
  const queue = remote("queue");
  let chosen = "";
  /** @type {Remote<{change: string, log: string}>} */
  const log = new Remote(() => get("queue/log", { change: chosen }));

  /** @param {Queued[]} list */
  function listView(list) {
    chosen ||= (list.find((each) => each.state === "running") ?? list[0])?.id ?? "";
    /** @param {Queued} each */
    const row = (each) => [
      h("a", { href: href("change", each.id), "data-item": true }, each.change), each.step, stateBadge(each.state),
      [each.reason ?? (each.turn ? `attempt ${each.attempt}, turn ${each.turn}` : ""), h("div", {}, hint(each.next ?? ""))],
      each.queued_at && when(each.queued_at),
      button("Log", then(() => {
        chosen = each.id;
        log.refresh();
      }), { class: "link", disabled: each.id === chosen }),
    ];
    return [
      list.length > 0 ? table(["Change", "Step", "State", "Details", "Queued", ""], list.map(row)) :
        empty("The queue is empty", "Queue a Change whose Track allows it, and start a runner.", command("git tenon afk enqueue"), command("git tenon afk run")),
      chosen && loaded(log, ({ change, log }) => panel(`Log of ${change}`,
        log ? output(log) : [h("p.muted", {}, "No runner in this clone has worked on it yet."), command("git tenon afk run")])),
    ];
  }

  return { refresh: () => Promise.all([queue.again(), log.again()]), view: () => loaded(queue, listView) };
}
