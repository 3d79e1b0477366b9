// Building elements. Strings only ever become text nodes, so no name can turn into markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit", "onpointerdown"];

/** Inputs that hold something typed but not yet saved. `patch` leaves their values alone. */
export const drafts = new WeakSet();

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value || null;
    else if (name === "style") for (const entry of Object.entries(value)) element.style.setProperty(...entry);
    else if (name === "class") element.setAttribute(name, present([value]).join(" "));
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export const show = (parent, ...children) => parent.replaceChildren(...present(children));

/** Like `show`, but keeps the nodes that are already there, and with them the focus and any tap in progress. */
export function patch(parent, ...children) {
  mend(parent, h("div", {}, children));
}

/** An element whose `data-key` has changed is replaced, which plays its animation again. */
function mend(parent, model) {
  const wanted = [...model.childNodes];
  wanted.forEach((fresh, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) old.replaceWith(fresh);
    else if (old.nodeType === Node.ELEMENT_NODE) copy(old, fresh);
    else if (old.data !== fresh.data) old.data = fresh.data;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function copy(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value; // The security policy refuses it as an attribute.
    else old.setAttribute(name, value);
  }
  for (const handler of HANDLERS) old[handler] = fresh[handler];
  const { value, checked } = fresh;
  mend(old, fresh);
  // A field in a form keeps what was typed until the form is sent.
  if (!old.matches("input, select") || old.form || drafts.has(old)) return;
  if (old.value !== value) old.value = value;
  old.checked = checked;
}
