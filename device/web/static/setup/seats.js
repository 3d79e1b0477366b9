// Who plays, what they are called, and the help that each one gets.

import { watch } from "../live.js";
import { get, post, put } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { avatar, colourOf, hint, icon, named, panel } from "../parts.js";
import { capital } from "../words.js";
import { field, numberField, saved, settingsForm, tickBox } from "./form.js";

let choosing = Promise.resolve();

/** Each tap waits for the one before and asks who is in, so that quick taps do not undo each other. */
function toggle(seat) {
  choosing = choosing.catch(() => {}).then(async () => {
    const { seats } = await get("/state");
    await put("/seats", { seats: seats.filter((its) => its.joined !== (its.seat === seat)).map((its) => its.seat) });
  });
}

export const startButton = (label, disabled) =>
  h("button", { class: "primary invitation", disabled, onclick: () => post("/start") }, icon("play"), label);

export function whoPlays({ phase, seats }, ...more) {
  const open = phase === "lobby" || phase === "over";
  return panel("Who plays",
    h("div", { class: "seats" }, seats.map((seat) =>
      h("button", { class: "choice", "aria-pressed": seat.joined, disabled: !open, onclick: () => toggle(seat.seat) },
        avatar(seat), named(seat), seat.joined && icon("tick")))),
    hint(open ? "Tap a name, or slap that seat's button." : "Players can be changed between games."), more);
}

function seatFields({ name, said_as, head_start_ms, needs_callout }, index) {
  const seat = index + 1;
  const colour = capital(colourOf({ seat }));
  const hear = () => saved().then(() => post("/say-name", { seat }));
  return h("fieldset", { class: "panel stack" },
    h("legend", {}, avatar({ seat }), `Seat ${seat}, ${colour.toLowerCase()}`),
    field("Name", { name: `name${seat}`, value: name === colour ? "" : name, placeholder: colour, maxlength: 40, dir: "auto" }),
    h("div", { class: "with-button" },
      field("Said as", { name: `saidAs${seat}`, value: said_as, placeholder: "As it is spelt", maxlength: 80, dir: "auto" }),
      h("button", { type: "button", onclick: hear }, icon("sound"), "Say it")),
    numberField("Head start, ms", { name: `headStart${seat}`, value: head_start_ms, min: 0, max: 2000 }, "Try 400 for a young child."),
    tickBox("No callout needed", { name: `slapAlone${seat}`, checked: !needs_callout }, "A slap alone claims a pair."));
}

export async function seatsScreen(signal) {
  const { seats } = await get("/settings");
  const read = (fields) => ({
    seats: seats.map((_, index) => {
      const of = (name) => fields[name + (index + 1)];
      return {
        name: of("name").value.trim() || null,
        said_as: of("saidAs").value.trim() || null,
        head_start_ms: of("headStart").valueAsNumber,
        needs_callout: !of("slapAlone").checked,
      };
    }),
  });
  const chooser = h("div");
  watch(signal, (state) => patch(chooser, state.mode === "play" && whoPlays(state)));
  return [chooser, settingsForm(read, h("div", { class: "seat-forms" }, seats.map(seatFields)))];
}
