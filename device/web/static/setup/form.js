// Form fields, and settings that are saved one at a time as they are changed.

import { keepFresh, revisionsOf } from "../live.js";
import { Refusal, get, put } from "../pair/api.js";
import { drafts, h, patch } from "../pair/dom.js";
import { toast, warn } from "../popups.js";

let saving = Promise.resolve();

const labelled = (kind, control, label, help) =>
  h("label", { class: kind }, h("span", {}, label, " ", help && h("small", { class: "hint" }, help)), control);

export const field = (label, attributes, help) =>
  labelled("field", h("input", { autocomplete: "off", "data-label": label, ...attributes }), label, help);

export const numberField = (label, attributes, help) =>
  field(label, { type: "number", inputmode: "numeric", required: true, ...attributes }, help);

export const tickBox = (label, attributes, help) =>
  labelled("tick-box", h("input", { type: "checkbox", "data-label": label, ...attributes }), label, help);

/** Attributes for an input that saves itself. `change` turns the input into the body of `PUT /settings`.
 *
 * Only that one setting is sent, so two phones cannot erase each other's changes. What was typed stays in the field,
 * marked as not saved, until it has been accepted. */
export function savesAs(change) {
  async function save(input, body) {
    try {
      if (!input.validity.valid) throw new Refusal(input.validationMessage);
      await put("/settings", body);
      drafts.delete(input);
      toast("Saved for the next game.");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (input.type === "checkbox" || input.type === "radio") {
        drafts.delete(input);
        input.checked = input.defaultChecked;
      } else input.setCustomValidity(error.message);
      warn({ message: `${input.dataset.label} is not saved. ${error.message}` });
    }
  }
  return {
    oninput({ target }) {
      drafts.add(target);
      target.setCustomValidity("");
    },
    onchange({ target }) {
      const body = change(target);
      saving = saving.then(() => save(target, body)); // In turn, so that an older change cannot land last.
    },
  };
}

/** A screen of what `draw(settings)` gives. It is redrawn when any phone changes a setting. */
export async function settingsScreen(signal, draw) {
  const screen = h("div", { class: "stack" });
  await keepFresh(signal, revisionsOf("settings"), () => get("/settings"), (settings) => patch(screen, draw(settings)));
  return screen;
}
