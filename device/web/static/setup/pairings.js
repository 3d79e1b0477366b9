// The browsers that are let in, and the link that lets in another.

import { API, ask, get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { hint, panel } from "../parts.js";
import { confirmed } from "../popups.js";
import { when } from "../words.js";

const POLL_MS = 3000; // The event stream does not tell of a new pairing.
const LOCAL_ONLY = 'Only this machine can open it. For phones, set listen = "0.0.0.0" under [web] in config.toml, and start again.';

export async function pairingsScreen(signal) {
  const screen = h("div", { class: "columns" });
  let shownLink, linkAt;

  async function revoke(pairing) {
    const consequence = `${pairing.this ? "This browser" : "It"} will have to pair again, and the link will change.`;
    if (!(await confirmed(`Shut out ${pairing.name}?`, consequence, "Revoke"))) return;
    await ask("DELETE", `/pairings/${pairing.id}`);
    await draw();
  }

  async function draw() {
    const { pairings, link } = await get("/pairings");
    if (link !== shownLink) [shownLink, linkAt] = [link, Date.now()]; // A new link needs a new picture.
    patch(screen,
      panel("Add a phone",
        h("img", { class: "qr", src: `${API}/pairings/link.svg?at=${linkAt}`, alt: "The link as a QR code" }),
        h("p", { class: "link" }, link),
        hint(link.includes("//127.0.0.1:") ? LOCAL_ONLY : "Scan the code, or open the link. Anyone who has it can see the camera.")),
      panel("Paired", h("ul", { class: "lines" }, pairings.map((pairing) => h("li", { class: "pairing", "data-key": pairing.id },
        h("div", {}, h("strong", {}, pairing.name), " ", pairing.this && h("span", { class: "tag" }, "This one"),
          hint(`Since ${when(pairing.paired)}`)),
        h("button", { "aria-label": `Revoke ${pairing.name}`, onclick: () => revoke(pairing) }, "Revoke"))))));
  }

  const timer = setInterval(() => document.hidden || draw().catch(() => {}), POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  await draw();
  return screen;
}
