// The house rules.

import { get } from "../pair/api.js";
import { h } from "../pair/dom.js";
import { panel } from "../parts.js";
import { numberField, settingsForm, tickBox } from "./form.js";

const read = (fields) => ({
  count: fields.count.checked,
  rules: {
    tie_window_ms: fields.tie.valueAsNumber,
    callout_window_ms: fields.callout.valueAsNumber,
    time_limit_s: Math.round(fields.minutes.valueAsNumber * 60) || null,
    cool_off: fields.coolOff.checked,
    gator_takes_all: fields.gator.checked,
  },
});

export async function rulesScreen() {
  const { rules, count } = await get("/settings");
  const minutes = rules.time_limit_s && Number((rules.time_limit_s / 60).toFixed(2));
  return settingsForm(read, h("div", { class: "columns" },
    panel("Timing",
      numberField("Time limit, minutes",
        { name: "minutes", value: minutes, min: 0, max: 1440, step: "any", inputmode: "decimal", required: false, placeholder: "None" },
        "When it is up, the round is finished and the most cards win."),
      numberField("Tie window, ms", { name: "tie", value: rules.tie_window_ms, min: 0, max: 200 },
        "Slaps this close share the piles. Usually 10."),
      numberField("Callout window, ms", { name: "callout", value: rules.callout_window_ms, min: 50, max: 5000 },
        "The longest gap between a slap and its callout. Usually 1000.")),
    panel("House rules",
      tickBox("Cool-off", { name: "coolOff", checked: rules.cool_off },
        "From a player's third slip on, each one also costs the next round."),
      tickBox("A gator takes every pile", { name: "gator", checked: rules.gator_takes_all },
        "Gotcha Gator! wins all the piles on the table, not only the pair."),
      tickBox("Count aloud", { name: "count", checked: count }, "The speaker says “one, two, three” before each flip."))));
}
