// A Change's Journal.

import { h } from "../lib/dom.js";
import { person } from "../lib/format.js";
import { markdown } from "../lib/markdown.js";
import { badge, command, empty, panel, stateBadge, table, when } from "../lib/parts.js";

/** @param {Journal} journal @param {Status} status */
export const journalView = (journal, status) => [
  !journal.folder && empty("This Change keeps no Journal", "Open one to record its stories, decisions and blockers.", command(`git tenon journal open ${status.change}`)),
  (journal.severity || journal.issue) && h("div.row", {}, journal.severity && badge(journal.severity, "bad"), journal.issue && badge(journal.issue, "info")),
  entries("Open blockers", journal.blockers),
  !!journal.stories?.length && table(["Story", "Title", "Status", "Assignee"], journal.stories.map((story) =>
    [story.key, story.title, badge(story.status, story.done ? "good" : ""), story.assignee])),
  entries("Decisions", journal.decisions), entries("Learnings", journal.learnings), entries("Updates", journal.updates), entries("Comments", journal.comments),
  !!journal.milestones?.length && table(["Milestone", "Note", "Reached"], journal.milestones.map((each) => [each.name, each.note, when(each.time)])),
  !!journal.gates?.length && table(["Gate", "Result", "By", "Unmet", "When"], journal.gates.map(({ gate_id, result, details, timestamp }) =>
    [gate_id, stateBadge(result), person(details.by), details.unmet?.join(", "), when(timestamp)])),
  journal.documents.map((document) => h("details.panel", {}, h("summary", {}, document.path), markdown(document))),
];

/** @param {string} title @param {JournalEntry[] | null} list */
const entries = (title, list) =>
  !!list?.length && panel(title, list.toReversed().map((entry) => h("div", {},
    h("p.lines", {}, entry.text),
    entry.rationale && h("p.lines.muted", {}, `Why: ${entry.rationale}`), entry.impact && h("p.lines.muted", {}, `Impact: ${entry.impact}`),
    h("p.meta", {}, entry.story && h("span", {}, entry.story), h("span", {}, person(entry.author)), when(entry.time)))));
