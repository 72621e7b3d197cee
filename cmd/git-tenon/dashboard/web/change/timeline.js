// A Change's events, newest first.

import { h } from "../lib/dom.js";
import { count, person } from "../lib/format.js";
import { command, when } from "../lib/parts.js";

const mostMoments = 500;

/** @param {Moment[]} moments */
export const timelineView = (moments) =>
  h("div.panel", {},
    h("ol.timeline", {}, moments.slice(-mostMoments).reverse().map((moment) =>
      h("li", { "data-type": moment.type },
        h("div.row.wrap", {}, h("span", {}, moment.summary), h("span.meta.end", {}, h("span", {}, person(moment.actor)), when(moment.time))),
        moment.comment && h("blockquote.lines", {}, moment.comment)))),
    moments.length > mostMoments && [h("p.muted", {}, `For the ${count(moments.length - mostMoments, "earlier event")}:`), command("git tenon log")]);
