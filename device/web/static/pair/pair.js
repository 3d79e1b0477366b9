// Pairing by buttons: ask for a sequence, show it, and follow along as it is pressed.

import { get, post } from "./api.js";
import { BUTTONS } from "./buttons.js";
import { byId, h, patch, show } from "./dom.js";

const POLL_MS = 500;

function step({ seat, name, colour, button }, index, pressed) {
  return h("li", { class: `seat-${colour}`, "aria-current": index === pressed ? "step" : null },
    h("span", { class: "token" }, index < pressed ? "✓" : index + 1),
    h("span", {}, h("strong", {}, BUTTONS[button]), " ", h("small", {}, h("bdi", {}, name), `, seat ${seat}`)));
}

async function pair() {
  const { ticket, seconds, presses } = await post("/pairing");
  const deadline = performance.now() + seconds * 1000;
  let progress = { status: "waiting", pressed: 0 };
  byId("ask").hidden = true;
  show(byId("status"), "Press these buttons on the table, in this order.");
  while (progress.status === "waiting") {
    patch(byId("presses"), presses.map((press, index) => step(press, index, progress.pressed)));
    patch(byId("time-left"), `${Math.max(0, Math.ceil((deadline - performance.now()) / 1000))} seconds left`);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    progress = await get(`/pairing/${ticket}`);
  }
  if (progress.status === "paired") location.reload();
  else fail("Not paired: a different button was pressed, or time ran out.");
}

function fail(why) {
  show(byId("status"), why);
  show(byId("presses"));
  show(byId("time-left"));
  Object.assign(byId("ask"), { hidden: false, textContent: "Try again" }).focus();
}

byId("ask").onclick = () => pair().catch((error) => fail(error.message));
