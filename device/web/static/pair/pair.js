// Pairing by buttons: ask for a sequence, show it, and follow along as it is pressed.

import { get, post } from "./api.js";
import { byId, h, patch, show } from "./dom.js";

const POLL_MS = 500;
const TICKET = "pairing ticket"; // Kept in sessionStorage, so that a reload carries on with the same attempt.

function step({ seat, name, colour, label }, index, pressed) {
  return h("li", { class: `seat-${colour}`, "aria-current": index === pressed ? "step" : null },
    h("span", { class: "token" }, index < pressed ? "✓" : index + 1),
    h("span", {}, h("strong", {}, label), " ", h("small", {}, h("bdi", {}, name), `, seat ${seat}`)));
}

async function begin() {
  const { ticket } = await post("/pairing");
  sessionStorage.setItem(TICKET, ticket);
  await follow(ticket);
}

async function follow(ticket) {
  byId("ask").hidden = true;
  show(byId("status"), "Press these buttons on the table, in this order.");
  let progress;
  while ((progress = await get(`/pairing/${ticket}`)).status === "waiting") {
    patch(byId("presses"), progress.presses.map((press, index) => step(press, index, progress.pressed)));
    patch(byId("time-left"), `${Math.ceil(progress.seconds)} seconds left`);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  if (progress.status !== "paired") return fail({ message: "Not paired: a different button was pressed, or time ran out." });
  sessionStorage.removeItem(TICKET);
  location.replace("/");
}

function fail({ message }) {
  sessionStorage.removeItem(TICKET);
  show(byId("status"), message);
  show(byId("presses"));
  show(byId("time-left"));
  Object.assign(byId("ask"), { hidden: false, textContent: "Try again" }).focus();
}

byId("ask").onclick = () => begin().catch(fail);
if (new URLSearchParams(location.search).get("link") === "expired") {
  show(byId("status"), "That link has expired. It changes each time that Slapref starts, or a phone is shut out.");
}
if (sessionStorage.getItem(TICKET)) follow(sessionStorage.getItem(TICKET)).catch(fail);
