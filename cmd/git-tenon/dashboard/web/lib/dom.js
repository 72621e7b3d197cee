// Building and updating the page. Strings only ever become text nodes.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Props */

const handlers = ["onclick", "oninput", "onchange", "onsubmit", "onkeydown", "onpointerdown", "onclose"];

/**
 * h makes an element. The tag may carry classes: "a.card.wide".
 * @param {string} tag @param {Props} props @param {Children} children
 */
export function h(tag, props = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return fill(document.createElement(name), classes, props, children);
}

/** svg is h for the elements of a drawing. @param {string} tag @param {Props} props @param {Children} children */
export function svg(tag, props = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), classes, props, children);
}

/** @template {Element} T @param {T} element @param {string[]} classes @param {Props} props @param {Children} children */
function fill(element, classes, props, children) {
  append(element, children);
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined || value === false) continue;
    if (name === "class") classes.push(String(value));
    else if (handlers.includes(name) || name === "value" || name === "checked") Reflect.set(element, name, value);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  if (classes.length > 0) element.setAttribute("class", classes.join(" "));
  return element;
}

/** @param {Element} element @param {Children} children */
function append(element, children) {
  for (const child of children) {
    if (Array.isArray(child)) append(element, child);
    else if (child instanceof Node) element.append(child);
    else if (child !== false && child !== null && child !== undefined) element.append(String(child));
  }
}

/**
 * morph makes what is on the screen like a freshly built tree, keeping focus,
 * scrolling and half-typed text. Elements with different data-key are replaced,
 * one that is data-static keeps its content, and a data-follow field takes its
 * new value even while it has the focus.
 * @param {Element} shown @param {Element} fresh
 */
export function morph(shown, fresh) {
  const value = Reflect.get(fresh, "value");
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  for (const name of handlers) Reflect.set(shown, name, Reflect.get(fresh, name));
  if (!fresh.hasAttribute("data-static")) morphChildren(shown, fresh);
  if (shown.matches("input, textarea, select") && (shown !== document.activeElement || fresh.hasAttribute("data-follow"))) {
    if (Reflect.get(shown, "value") !== value) Reflect.set(shown, "value", value);
    if (shown instanceof HTMLInputElement) shown.checked = Reflect.get(fresh, "checked");
  }
}

/** @param {Element} shown @param {Element} fresh */
function morphChildren(shown, fresh) {
  const before = [...shown.childNodes];
  const after = [...fresh.childNodes];
  after.forEach((node, i) => {
    const old = before[i];
    if (!old) shown.append(node);
    else if (old.nodeName !== node.nodeName || keyOf(old) !== keyOf(node)) old.replaceWith(node);
    else if (old instanceof Element && node instanceof Element) morph(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  for (const old of before.slice(after.length)) old.remove();
}

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null);
