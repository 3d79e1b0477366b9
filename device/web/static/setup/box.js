// Looking after the box without a terminal: checks, volume, USB buttons, backups, reports and shutting down.

import { live, watch } from "../live.js";
import { API, Refusal, ask, get, post, put } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { hint, icon, panel } from "../parts.js";
import { confirmed, toast } from "../popups.js";
import { capital } from "../words.js";

const HEALTH = { fault: "Fault", warning: "Warning", ok: "OK", skipped: "Skipped" }; // The worst first.
const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

/** Like `ask`, but with no time limit, since a check or an upload can take minutes. */
async function askPatiently(method, path, type, body) {
  const response = await fetch(API + path, { method, headers: { "Content-Type": type }, body }).catch(() => {
    throw new Refusal("The referee did not take that. Check that it is switched on, and on the same network.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal(answer.error ?? `The referee could not do that (${response.status}).`);
  return answer;
}

/** A button that shows `meanwhile`, and takes no more taps, until its job is done. */
function slowButton(label, meanwhile, attributes = {}) {
  const button = h("button", attributes, label);
  button.during = async (job) => {
    Object.assign(button, { disabled: true, textContent: meanwhile });
    await job().finally(() => Object.assign(button, { disabled: false, textContent: label }));
  };
  return button;
}

function checkPanel() {
  const [summary, list] = [h("p", { role: "status" }), h("ul")];
  const button = slowButton("Check the box", "Checking…", { class: "primary" });
  button.onclick = () => button.during(async () => {
    const { findings } = await askPatiently("POST", "/box/check", "application/json", "{}");
    const of = (health) => findings.filter((finding) => finding.health === health);
    const [faults, warnings] = [of("fault").length, of("warning").length];
    patch(summary, h("strong", {},
      faults + warnings ? `${count(faults, "fault")} and ${count(warnings, "warning")}.` : "All is well."));
    patch(list, Object.keys(HEALTH).flatMap(of).map(({ subject, health, text }) =>
      h("li", { class: `finding is-${health}` }, h("span", {}, HEALTH[health]),
        h("p", {}, h("strong", {}, `${capital(subject)}. `), text))));
  });
  return panel("Check-up",
    hint("Lay a card face up under the camera, and keep your hands off the buttons."),
    h("div", { class: "row" }, button,
      h("button", { onclick: () => post("/box/camera") }, icon("camera"), "Set the camera from a card")),
    summary, list);
}

function volumePanel(volume) {
  let saved = Math.round(100 * volume);
  const shown = h("strong", {}, `${saved}%`);
  const slider = h("input", { type: "range", min: 0, max: 100, step: 5, value: saved, "aria-label": "Volume" });
  slider.oninput = () => (shown.textContent = `${slider.value}%`);
  slider.onchange = async () => {
    try {
      saved = Math.round(100 * (await put("/box", { volume: slider.value / 100 })).volume);
    } finally {
      slider.value = saved;
      slider.oninput();
    }
  };
  return panel(["Volume: ", shown], slider);
}

function usbButtons({ usb_buttons: devices }) {
  const whose = (seat) => (seat ? live.state?.seats[seat - 1]?.name ?? `seat ${seat}` : "the referee");
  async function forget() {
    if (await confirmed("Forget the USB buttons?", "They will do nothing until they are assigned again.", "Forget")) {
      await ask("DELETE", "/box/buttons");
    }
  }
  return [
    h("ul", {}, devices.map(({ name, seats }) => h("li", {}, h("strong", {}, name), hint(capital(seats.map(whose).join(", ")))))),
    !devices.length && hint("Plug in Buzz! handsets, gamepads or an arcade encoder. Slapref then asks for each button."),
    h("div", { class: "row" }, h("button", { onclick: () => post("/box/buttons") }, "Assign USB buttons"),
      devices.length > 0 && h("button", { onclick: forget }, "Forget them")),
  ];
}

const reports = (box) => [
  hint(box.reports.length
    ? "Each file has a few seconds of video of your table, the presses and your deck, but no names. It is sent nowhere."
    : "The last game's verdicts are listed here, until the next game or until the box is switched off."),
  h("ul", {}, box.reports.map(({ verdict, text, file }) => h("li", { class: "report" }, h("p", {}, `${verdict}. ${text}`),
    h("a", { class: "button", href: file, download: true, "aria-label": `Download a report of verdict ${verdict}` },
      icon("download"), "Report")))),
];

function backupPanel() {
  const chooser = h("input", { type: "file", accept: ".zip,application/zip", hidden: true });
  const button = slowButton("Restore a backup", "Restoring…", { onclick: () => chooser.click() });
  chooser.onchange = async () => {
    const [file] = chooser.files;
    chooser.value = ""; // So that the same file can be chosen again.
    const consequence = "This box's games, decks and settings are set aside, and the backup's take their place.";
    if (!file || !(await confirmed(`Restore ${file.name}?`, consequence, "Restore"))) return;
    await button.during(async () => {
      const { games, decks } = await askPatiently("PUT", "/backup", "application/zip", file);
      toast(`Restored ${count(games, "game")} and ${count(decks, "deck")}. Slapref is starting again.`);
    });
  };
  return panel("Backup", hint("One file with every game, deck and setting. Keep it off the box, in case its card fails."),
    h("div", { class: "row" },
      h("a", { class: "button", href: `${API}/backup`, download: true }, icon("download"), "Download a backup"), button, chooser));
}

function powerPanel(version) {
  async function shutDown() {
    if (!(await confirmed("Shut down?", "A game that is under way can be carried on next time.", "Shut down"))) return;
    await post("/box/shut-down");
    toast("Goodbye. Unplug the box when its green light has gone out.");
  }
  return panel("Power", h("div", { class: "row" }, h("button", { class: "danger", onclick: shutDown }, "Shut down")),
    hint(`Slapref ${version}`));
}

export async function boxScreen(signal) {
  const box = await get("/box");
  const [usb, recent] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const draw = (now) => [patch(usb, usbButtons(now)), patch(recent, reports(now))];
  let seen;
  draw(box);
  watch(signal, ({ revisions, game }) => {
    const before = seen;
    seen = JSON.stringify([revisions.box, revisions.settings, game?.key, game?.revision]);
    if (before && before !== seen) get("/box").then(draw, () => {});
  });
  return h("div", { class: "box-screen" }, checkPanel(), volumePanel(box.volume), panel("USB buttons", usb),
    panel("Report a wrong verdict", recent), backupPanel(), powerPanel(box.version));
}
