// What blocks a Change, and the buttons that move it.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href, person } from "../lib/format.js";
import { badge, blockers, button, command, decisive, panel, refusal, when } from "../lib/parts.js";
import { Action, session } from "../lib/state.js";

/** @param {string} change @param {() => Promise<unknown>} refresh @param {(event: string) => Promise<unknown>} leave */
export function decisionPanel(change, refresh, leave) {
  const action = new Action();
  let comment = "";

  /** @param {() => Promise<unknown>} work */
  const doing = (work) => () => action.run(() => work().finally(refresh));
  /** @param {Dossier} dossier @param {Exit} exit */
  async function approve(dossier, exit) {
    await post("change/approve", { change, event: exit.event, content: dossier.content, comment });
    comment = "";
  }

  /** @param {Dossier} dossier @param {Exit} exit @param {boolean} outdated */
  function exitButton(dossier, exit, outdated) {
    const gated = dossier.status.step.gate === "review";
    const approved = dossier.reviews.some((review) => review.kind === "approval" && review.event === exit.event && !review.lapsed);
    const to = dossier.plan.steps.find((step) => step.id === exit.to)?.label;
    const which = dossier.exits.filter((other) => other.kind === exit.kind).length > 1 ? ` (${exit.event})` : "";
    const needsPerson = gated && !approved;
    // The server refuses an outdated approval, but a bare event would move whatever step is open by now.
    const props = { title: exit.event, disabled: action.busy || (needsPerson ? session.agent : outdated) };
    if (exit.kind !== "forward") {
      const label = exit.kind === "return" ? `Send back to ${to}${which}` : "Escalate";
      return decisive(label, doing(async () => {
        if (exit.kind === "abandon" && !confirm("Give this Change up for a heavier Track?")) return;
        if (needsPerson) await approve(dossier, exit);
        await leave(exit.event);
      }), props);
    }
    if (needsPerson) return decisive(`Approve${which}`, doing(() => approve(dossier, exit)), { ...props, class: "primary" });
    return decisive(to ? `Advance to ${to}${which}` : "Finish", doing(() => leave(exit.event)), { ...props, class: dossier.status.blockers.length === 0 && "primary" });
  }

  /** @param {Review} review */
  const reviewLine = (review) =>
    h("div.review", {},
      h("div.row", {}, review.lapsed ? badge("lapsed", "bad") : review.kind === "approval" ? badge("approved", "good") : badge("requested", "warn"),
        h("span", {}, person(review.actor)), h("span.muted", {}, when(review.time)),
        review.kind === "approval" && button("Revoke", doing(() => post("change/revoke", { change, event: review.event })), { class: "link end" })),
      review.comment && h("p.lines", {}, review.comment), review.lapsed && h("p.muted", {}, review.lapsed));

  return (/** @type {Dossier} */ dossier, /** @type {boolean} */ outdated) => {
    const { status } = dossier;
    if (status.state !== "active") return panel("Ended", h("p.muted", {}, `It is ${status.state}. To work on it again:`), command(`git tenon task reopen ${status.id}`));
    const gated = status.step.gate === "review";
    const unmet = status.blockers.filter((blocker) => blocker.code !== "review-gate");
    return panel(gated ? "Review" : "Next",
      unmet.length > 0 ? blockers(unmet) : h("p.ready", {}, status.blockers.length > 0 ? "All that is left is a person’s approval." : "Nothing blocks this step."),
      unmet.some((blocker) => blocker.code === "unread-input") && h("a", { href: href("change", change, "documents") }, "Read the documents here"),
      h("div.stack", {}, dossier.reviews.map(reviewLine)),
      gated && h("textarea", { rows: 2, placeholder: "Comment (optional)", "aria-label": "Comment", value: comment, oninput: (event) => (comment = event.target.value) }),
      h("div.row.wrap", {}, dossier.exits.map((exit) => exitButton(dossier, exit, outdated))),
      refusal(action.error));
  };
}
