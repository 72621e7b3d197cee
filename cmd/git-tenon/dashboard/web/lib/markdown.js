// The one place where the server's markup enters the page. The content security
// policy allows no other.

import { h } from "./dom.js";

/** @param {string} html */
const asIs = (html) => html;
const policy = Reflect.get(window, "trustedTypes")?.createPolicy("markdown", { createHTML: asIs }) ?? { createHTML: asIs };

/** @type {WeakMap<Rendered, HTMLElement>} */
const parsed = new WeakMap();

/** @param {Rendered} document */
export function markdown(document) {
  let article = parsed.get(document);
  if (!article) {
    article = h("article.markdown");
    article.innerHTML = policy.createHTML(document.html);
    for (const link of article.querySelectorAll("a")) {
      if (/^(https?|mailto):/i.test(link.getAttribute("href") ?? "")) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
      else link.removeAttribute("href");
    }
    if (document.front) article.prepend(h("pre.front", {}, document.front));
    parsed.set(document, article);
  }
  return article.cloneNode(true);
}
