// The frame around every page: the address, the header, and keeping up with
// the repository.

import { boardPage } from "./board/page.js";
import { chainsPage } from "./chains/page.js";
import { changePage } from "./change/page.js";
import { get, refusalOf } from "./lib/api.js";
import { h, morph } from "./lib/dom.js";
import { keyboard } from "./lib/keys.js";
import { iconButton, refusal, tabs } from "./lib/parts.js";
import { drawWith, redraw, session } from "./lib/state.js";
import { workbenchPage } from "./workbench/page.js";

const sections = [
  { path: "board", label: "Board", key: "b" },
  { path: "workbench", label: "Workbench", key: "w" },
  { path: "chains", label: "Chains", key: "c" },
];
const keys = keyboard(sections);

/** @type {Page} */
let page;
let pageKey = "";
/** @type {string[]} */
let parts = [];
/** @type {import("./lib/api.js").Refusal | undefined} */
let lost;

/** @param {string} part */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** navigate keeps the page, and so its state, while only its tab changes. */
function navigate() {
  parts = location.hash.split("/").slice(1).map(decode);
  const [section, name = ""] = parts;
  const key = ["change", "workbench", "chains"].includes(section) ? `${section}/${name}` : "board";
  if (key !== pageKey) {
    pageKey = key;
    page = section === "change" ? changePage(name) : section === "workbench" ? workbenchPage(name) : section === "chains" ? chainsPage(name) : boardPage();
    scrollTo(0, 0);
  }
  redraw();
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = dark ? "light" : "dark"));
}

function draw() {
  const current = sections.find((section) => section.path === parts[0]) ?? sections[0];
  const view = page.view(parts);
  document.title = `${page.title()} · ${session.project}`;
  morph(/** @type {Element} */ (document.getElementById("app")), h("div", { id: "app" },
    h("header.top", {},
      h("a.brand", { href: "#/" }, h("img", { src: "/icon.svg", alt: "git tenon", width: 20, height: 20 }), h("span", {}, session.project)),
      tabs("Sections", sections.map((section) => ({ href: `#/${section.path}`, label: section.label, current: section === current }))),
      h("span.live", { class: lost && "lost", role: "status" }, lost ? "Offline" : "Live"),
      h("span.keys", {}, iconButton("?", "Keyboard shortcuts", keys.explain)),
      iconButton("◐", "Switch between light and dark", switchTheme)),
    h("div.banners", {}, refusal(lost),
      session.agent && h("p.notice.warn", {}, "This dashboard was started inside a coding agent, so it cannot approve work or allow commands. Start one in your own terminal for that.")),
    h("main", { "data-key": pageKey }, view),
    keys.view()));
  for (const dialog of document.querySelectorAll("dialog")) {
    if (!dialog.open) dialog.showModal();
  }
}

/** follow refreshes the page whenever the repository changes. A hidden tab asks nothing. */
async function follow() {
  // A browser has six connections to a server, which tabs left waiting would use up.
  let waiting = new AbortController();
  document.addEventListener("visibilitychange", () => waiting.abort());
  for (;;) {
    while (document.hidden) await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
    waiting = new AbortController();
    try {
      const seen = session.pulse;
      Object.assign(session, await get("pulse", { seen: lost ? "" : seen }, waiting.signal));
      if (session.pulse !== seen || lost) await page.refresh();
      lost = undefined;
    } catch (error) {
      if (!waiting.signal.aborted) lost = refusalOf(error);
    }
    redraw();
    if (lost) await new Promise((later) => setTimeout(later, 3000));
  }
}

async function tick() {
  if (!document.hidden && !lost) await page.tick?.();
  setTimeout(tick, 1000);
}

const theme = localStorage.getItem("theme");
if (theme) document.documentElement.dataset.theme = theme;
await get("session").then((first) => Object.assign(session, first), (error) => (lost = refusalOf(error)));
drawWith(draw);
addEventListener("hashchange", navigate);
addEventListener("keydown", keys.pressed);
navigate();
follow();
tick();
