// Dialogs and passing messages.

import { byId, h, show } from "./pair/dom.js";
import { icon } from "./parts.js";

const TOAST_MS = { tick: 2500, warning: 8000 };
let toastTimer;

export function toast(text, kind = "tick") {
  show(byId("toast"), h("p", { class: kind }, icon(kind), text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show(byId("toast")), TOAST_MS[kind]);
}

/** Resolves with the `value` of the button that was chosen, or with "" if the dialog was dismissed. */
export function dialog(title, ...content) {
  const box = h("dialog", { class: "panel", "aria-labelledby": "dialog-title" },
    h("form", { method: "dialog", class: "stack" }, h("h2", { id: "dialog-title", tabindex: -1 }, title), content,
      h("button", { type: "button", class: "dismiss", "aria-label": "Close", onclick: () => box.close() }, icon("close"))));
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => {
    box.onclose = () => {
      box.remove();
      resolve(box.returnValue);
    };
  });
}

export const confirmed = (question, consequence, action) =>
  dialog(question, h("p", {}, consequence), h("div", { class: "row" },
    h("button", { value: "" }, "Cancel"), h("button", { value: "yes", class: "danger" }, action)));

addEventListener("hashchange", () => document.querySelector("dialog")?.close());
