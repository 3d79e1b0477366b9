// Settings that are saved as they are changed.

import { Refusal, put } from "../pair/api.js";
import { h, show } from "../pair/dom.js";
import { icon } from "../parts.js";
import { toast } from "../popups.js";

let saving = Promise.resolve();

/** Resolves when every change so far has been answered. */
export const saved = () => saving;

/** `read` turns the form's fields into the body of `PUT /settings`. */
export function settingsForm(read, ...content) {
  const refusal = h("div", { class: "refusal", role: "alert" });
  const form = h("form", { class: "stack", onsubmit: () => false }, content, refusal);

  async function save() {
    try {
      const invalid = form.querySelector("input:invalid");
      if (invalid) throw new Refusal(`${invalid.dataset.label}: ${invalid.validationMessage}`);
      await put("/settings", read(form.elements));
      show(refusal);
      toast("Saved for the next game.");
    } catch (error) {
      show(refusal, h("p", {}, icon("warning"), `Not saved. ${error.message}`));
    }
  }
  form.onchange = () => (saving = saving.then(save)); // In turn, so that an older change cannot land last.
  return form;
}

const labelled = (kind, control, label, help) =>
  h("label", { class: kind }, h("span", {}, label, " ", help && h("small", { class: "hint" }, help)), control);

export const field = (label, attributes, help) =>
  labelled("field", h("input", { autocomplete: "off", "data-label": label, ...attributes }), label, help);

export const numberField = (label, attributes, help) =>
  field(label, { type: "number", inputmode: "numeric", required: true, ...attributes }, help);

export const tickBox = (label, attributes, help) =>
  labelled("tick-box", h("input", { type: "checkbox", ...attributes }), label, help);
