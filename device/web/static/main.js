// Which screen each address shows.

import { stayAwakeInGames } from "./awake.js";
import { deckScreen } from "./decks/deck.js";
import { decksScreen } from "./decks/decks.js";
import { eventScreen } from "./event/event.js";
import { firstState, live, mayChange, onConnection, stayInTouch } from "./live.js";
import { showNotices, showStatus } from "./notices.js";
import { Refusal, get } from "./pair/api.js";
import { byId, h, patch, show } from "./pair/dom.js";
import { back, empty, gone, icon } from "./parts.js";
import { phoneScreen } from "./phone/phone.js";
import { enterPlace, leavePlace, place } from "./place.js";
import { warn } from "./popups.js";
import { gameScreen } from "./records/game.js";
import { gamesScreen } from "./records/games.js";
import { photoFinishScreen } from "./records/photo-finish.js";
import { playerScreen, playersScreen } from "./records/players.js";
import { standingsScreen } from "./records/standings.js";
import { games, learnRules } from "./rules.js";
import { boxScreen } from "./setup/box.js";
import { buttonTestScreen } from "./setup/button-test.js";
import { camerasScreen, firstChoiceScreen } from "./setup/cameras.js";
import { pairingsScreen } from "./setup/pairings.js";
import { seatsScreen } from "./setup/seats.js";
import { rulesScreen } from "./setup/rules.js";
import { showSoundSwitch } from "./sound.js";
import { tableScreen } from "./table/table.js";
import { showWork } from "./work.js";

const TABLE = { href: "#/", label: "Table", picture: "table" };
const RECORDS = { href: "#/games", label: "Records", picture: "records" };
const SETUP = { href: "#/setup", label: "Set-up", picture: "setup" };

// A screen is given a signal, which aborts when it is left, and the groups in its path. It returns its elements.
const ROUTES = [
  { path: "#/games", section: RECORDS, tab: "Games", screen: gamesScreen },
  { path: "#/standings", section: RECORDS, tab: "Standings", screen: standingsScreen },
  { path: "#/players", section: RECORDS, tab: "Players", screen: playersScreen },
  { path: "#/event", section: RECORDS, tab: "Event", screen: eventScreen },
  { path: "#/event/([0-9]+)", section: RECORDS, screen: eventScreen },
  { path: "#/players/([0-9]+)", section: RECORDS, screen: playerScreen },
  { path: "#/games/([0-9]+|live)", section: RECORDS, screen: gameScreen },
  { path: "#/games/([0-9]+|live)/([0-9]+)", section: RECORDS, screen: photoFinishScreen },
  { path: "#/setup", section: SETUP, tab: "Players", screen: seatsScreen },
  { path: "#/setup/rules", section: SETUP, tab: "Rules", screen: rulesScreen },
  { path: "#/setup/camera", section: SETUP, tab: "Camera", screen: camerasScreen },
  { path: "#/setup/deck", section: SETUP, tab: "Decks", screen: decksScreen },
  { path: "#/setup/deck/(.+)", section: SETUP, screen: deckScreen },
  { path: "#/setup/buttons", section: SETUP, tab: "Buttons", screen: buttonTestScreen },
  { path: "#/setup/phones", section: SETUP, tab: "Phones", screen: pairingsScreen },
  { path: "#/setup/box", section: SETUP, tab: "Box", screen: boxScreen },
  { path: "#/camera", section: SETUP, screen: phoneScreen },
  { path: ".*", section: TABLE, screen: (signal) => (isChoosing() ? firstChoiceScreen : tableScreen)(signal) },
];

const match = ({ path }) => location.hash.match(`^${path}$`);
const isChoosing = () => live.state?.camera_source === null && mayChange();
let wasChoosing = false;
let visit;
let failedAt = null; // The connection on which a screen got no answer, as while Slapref starts again after a restore.

async function navigate() {
  const first = !visit;
  failedAt = null;
  document.activeElement?.blur(); // Saves a setting that was being typed when Back was pressed.
  leavePlace();
  enterPlace();
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const route = ROUTES.find(match);
  const content = await open(route, signal).catch(apology);
  if (signal.aborted) return;
  const sections = mayChange() ? [TABLE, RECORDS, SETUP] : [TABLE, RECORDS];
  patch(byId("sections"), sections.map((section) =>
    h("a", { href: section.href, "aria-current": section === route.section ? "true" : null },
      icon(section.picture), section.label)));
  show(byId("screen"), route.tab && sections.includes(route.section) && tabs(route), content);
  showStatus();
  document.body.dataset.section = route.section.picture;
  document.title = [route.tab, route.section.label, "Slapref"].filter(Boolean).join(" · ");
  if (!first) byId("screen").focus({ preventScroll: true });
  scrollTo(0, place().scroll);
}

async function open(route, signal) {
  const groups = match(route).slice(1);
  if (!games.length) {
    const [me, rules] = await Promise.all([get("/me"), get("/rules")]);
    live.viewOnly = me.view_only;
    document.body.classList.toggle("view-only", live.viewOnly);
    learnRules(rules);
  }
  await firstState();
  if (route.section === SETUP && !mayChange()) return empty("calm", "This screen can only watch.", back("#/", "Table"));
  wasChoosing = isChoosing();
  return route.screen(signal, ...groups);
}

function tabs(current) {
  const routes = ROUTES.filter(({ section, tab }) => tab && section === current.section);
  return [
    h("h1", { class: "unseen" }, `${current.section.label}: ${current.tab}`),
    h("nav", { class: "tabs", "aria-label": current.section.label }, routes.map((route) =>
      h("a", { href: route.path, "aria-current": route === current ? "page" : null }, route.tab))),
  ];
}

function apology(error) {
  if (!(error instanceof Refusal)) throw error;
  if (error.status === 0) failedAt = live.connections;
  return error.status === 404 ? gone(error) : empty("oops", error.message, h("button", { onclick: navigate }, "Try again"));
}

// Any action that the referee refuses ends here, so no button needs a handler of its own for that.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  warn(event.reason);
});
addEventListener("hashchange", navigate);
onConnection(() => failedAt !== null && failedAt !== live.connections && navigate());
onConnection(() => {
  if (!wasChoosing || isChoosing() || ROUTES.find(match).section !== TABLE) return;
  wasChoosing = false;
  navigate();
});
showSoundSwitch();
showNotices();
showWork();
stayInTouch();
stayAwakeInGames();
navigate();
