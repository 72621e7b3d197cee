// One Change: where it stands, what it did, and the decision on it.

import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href, person, planName } from "../lib/format.js";
import { button, loaded, stateBadge, tabs, when } from "../lib/parts.js";
import { Remote, remote, then } from "../lib/state.js";
import { decisionPanel } from "./decision.js";
import { documentsTab } from "./documents.js";
import { filesTab } from "./files.js";
import { journalView } from "./journal.js";
import { centreCurrentStep, fieldsPanel, pathGraph, todoPanel } from "./progress.js";
import { testsView } from "./tests.js";
import { timelineView } from "./timeline.js";

/** @param {string} name @returns {Page} */
export function changePage(name) {
  /** newer is work that arrived under a reviewer's eyes. @type {Dossier | undefined} */
  let newer;
  /** moving says that the reviewer has just left the step, and expects another. */
  let moving = false;
  /** @type {Remote<Dossier>} */
  const dossier = new Remote(async () => {
    /** @type {Dossier} */
    const fresh = await get("change", { change: name });
    const shown = dossier.value;
    // Swapping it in unasked would let them approve what they have not seen.
    newer = shown?.content && fresh.content && shown.content !== fresh.content && !moving ? fresh : undefined;
    return (newer && shown) ?? fresh;
  });
  /** @type {Remote<Moment[]>} */
  const timeline = remote("change/timeline", { change: name });
  /** @type {Remote<TestStatus>} */
  const tests = remote("change/tests", { change: name });
  /** @type {Remote<Journal>} */
  const journal = remote("change/journal", { change: name });
  const refresh = () => Promise.all([dossier.refresh(), timeline.again(), tests.again(), journal.again()]);
  const files = filesTab();
  const documents = documentsTab(name, refresh);
  const decision = decisionPanel(name, refresh, async (event) => {
    await post("change/move", { change: name, event });
    moving = true;
    await dossier.refresh().finally(() => (moving = false));
  });
  let centred = "";

  /** @param {Dossier} d @param {string} tab */
  function body(d, tab) {
    /** @param {string} id @param {string} label @param {number} [count] */
    const link = (id, label, count) => ({ href: href("change", name, id), label, count, current: tab === id });
    if (centred !== d.status.step.id) requestAnimationFrame(centreCurrentStep);
    centred = d.status.step.id;
    return [
      heading(d),
      h("div.panel.scroll", { tabindex: 0 }, pathGraph(d)),
      h("div.notices", {},
        newer && h("div.notice.warn.row", { role: "alert" }, h("p", {}, "The work has changed since you opened it. What you see can no longer be approved."),
          button("Show the new version", then(() => ([dossier.value, newer] = [newer, undefined])))),
        d.status.notices.map((notice) => h("p.notice.warn", {}, notice))),
      h("div.split", {},
        h("aside.stack", {}, decision(d, !!newer), todoPanel(d.status), fieldsPanel(d.status)),
        h("div.stack", {},
          tabs("Change", [link("files", "Files", d.sets[0].count), link("documents", "Documents", d.documents.length),
            link("tests", "Tests"), link("journal", "Journal"), link("timeline", "Timeline")]),
          h("div.stack", { "data-key": tab },
            tab === "files" && files(d),
            tab === "documents" && documents(d, !!newer),
            tab === "tests" && loaded(tests, testsView),
            tab === "journal" && loaded(journal, (each) => journalView(each, d.status)),
            tab === "timeline" && loaded(timeline, timelineView)))),
    ];
  }

  return {
    title: () => dossier.value?.status.change ?? "Change",
    refresh,
    view: (parts) => loaded(dossier, (d) => body(d, ["documents", "tests", "journal", "timeline"].includes(parts[2]) ? parts[2] : "files")),
  };
}

/** @param {Dossier} dossier */
const heading = ({ status, started }) =>
  h("header.heading", {},
    h("div.row", {}, h("h1", {}, status.change), stateBadge(status.state)),
    status.title && h("p.lead", {}, status.title),
    h("p.meta", {},
      h("a", { href: href("workbench", status.workflow, status.track ?? "") }, planName(status.workflow, status.track)),
      h("span", {}, h("code", {}, status.branch), status.base !== status.branch && [" → ", h("code", {}, status.base)]),
      h("span", {}, `started by ${person(started.actor)} `, when(started.time))));
