// Dialogs, and messages that pass.

import { ignoreSecondTaps } from "./double-tap.js";
import { onConnection, live } from "./live.js";
import { Refusal, requests } from "./pair/api.js";
import { h, show } from "./pair/dom.js";
import { icon } from "./parts.js";

const TOAST_MS = { tick: 4000, warning: 10_000 };
let toastTimer;

/** `current` is the message for the status line, if there is one. It fires "change". */
export const toasts = Object.assign(new EventTarget(), { current: null });

function setToast(current) {
  clearTimeout(toastTimer);
  if (current) toastTimer = setTimeout(setToast, TOAST_MS[current.kind], null);
  toasts.current = current;
  toasts.dispatchEvent(new Event("change"));
}

export const toast = (text, kind = "tick") => setToast({ text, kind });
export const warn = ({ message, status }) => setToast({ text: message, kind: "warning", offline: status === 0 });

// A warning goes as soon as something works.
requests.addEventListener("done", () => toasts.current?.kind === "warning" && setToast(null));
onConnection(() => live.connected && toasts.current?.offline && setToast(null));

/** Resolves with the `value` of the button that was chosen, or with "" if the dialog was dismissed. */
export const dialog = (title, ...content) => formDialog(title, content);

/** As `dialog`, but it closes only once `submit(value, fields, closed)` has succeeded. A refusal is shown, and nothing typed is lost.
 *
 * `closed` is a signal that aborts if the dialog is closed first. Give it to a request that closing should cancel. */
export function formDialog(title, content, submit) {
  const refusal = h("div", { class: "refusal", role: "alert" });
  const open = new AbortController();
  let busy = false;

  async function onsubmit(event) {
    const value = event.submitter?.value;
    if (!submit || !value) return;
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await submit(value, event.target.elements, open.signal);
      box.close(value);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!box.open) return warn(error);
      show(refusal, h("p", {}, icon("warning"), error.message));
      refusal.scrollIntoView({ block: "nearest" });
    } finally {
      busy = false;
    }
  }

  const box = h("dialog", { class: "panel", "aria-label": title },
    h("form", { method: "dialog", class: "stack", onsubmit }, h("h2", { tabindex: -1 }, title), content, refusal,
      h("button", { type: "button", class: "dismiss", "aria-label": "Close", onclick: () => box.close() }, icon("close"))));
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => {
    box.onclose = () => {
      open.abort();
      box.remove();
      resolve(box.returnValue);
    };
  });
}

export const confirmed = (question, consequence, action) =>
  dialog(question, h("p", {}, consequence), h("div", { class: "row" },
    h("button", { value: "" }, "Cancel"), h("button", { value: "yes", class: "danger" }, action)));

export const saveButton = (label = "Save") => h("button", { value: "save", class: "primary" }, label);

ignoreSecondTaps();
addEventListener("hashchange", () => document.querySelectorAll("dialog").forEach((box) => box.close()));
