// Why a verdict went as it did: the frame at the slap, the timeline and the rule.

import { middle, mostZoom, outlines } from "../camera.js";
import { hasCards, nameCard, verdictButtons } from "../corrections.js";
import { live, mayChange } from "../live.js";
import { get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { atSeat, back, card, fan, hint, icon, named, panel } from "../parts.js";
import { place } from "../place.js";
import { verdictBanner } from "../verdict.js";
import { clock, kindName, listed } from "../words.js";
import { followGame, onTable, withColours } from "./follow.js";
import { SPANS, timeline } from "./timeline.js";

const MOST_ZOOM = 4 / 3;

/** With no picture, our own drawings of what was read stand in for it. */
const topCards = ({ piles, players }) => h("ul", { class: "top-cards" }, piles.map(({ spot, seat, kind, marked }) =>
  h("li", { class: marked && "marked" }, card(kind),
    h("div", {}, h("strong", {}, marked && seat && "★ ", kindName(kind)), " ",
      hint(seat ? [`Pile ${spot}, `, named(atSeat(players, seat))] : "On top")))));

function photo(verdict, game) {
  const { picture, cards } = verdict;
  if (!picture) return [!cards.length && topCards(verdict), hint("There is no picture of this one.")];
  const nameable = game && mayChange() && picture.piles.every(({ card }) => card);
  const piles = picture.piles.filter(({ corners }) => corners).map((pile) =>
    ({ ...pile, tint: "seat-white", alone: picture.piles.length === 1, mark: pile.marked && picture.piles.length > 1 && "★" }));
  const zoom = Math.min(MOST_ZOOM, mostZoom(piles.map(({ corners }) => middle(corners))));
  return [
    h("div", { class: "crop", style: { "--zoom": zoom, "--shape": picture.width / picture.height } },
      h("div", { class: "frame" },
        h("img", { src: picture.url, alt: "The table at the moment of the slap" }),
        h("div", { class: "overlay" }, outlines(piles, nameable && ((pile) => nameCard(game, pile)))))),
    nameable && hint("Was a card misread? Tap its name."),
  ];
}

function wayBack(id) {
  if (/^#\/players\/[0-9]+$/.test(place().from)) return back(place().from, "Player");
  return onTable(id) && place().from !== `#/games/${id}` ? back("#/", "Table") : back(`#/games/${id}`, "Game");
}

function steps(id, { number, time_ms }, verdicts) {
  const step = (to, label, picture) => (verdicts.some((verdict) => verdict.number === to)
    ? h("a", { class: "button", href: `#/games/${id}/${to}`, "aria-label": label }, icon(picture))
    : h("button", { class: "button", disabled: true, "aria-label": label }, icon(picture)));
  return h("div", { class: "heading" },
    wayBack(id),
    h("div", {}, h("h1", {}, "Photo finish"),
      h("p", {}, `Verdict ${number}, at ${clock(time_ms / 1000)}`)),
    h("div", { class: "row steps" }, step(number - 1, "Previous verdict", "back"), step(number + 1, "Next verdict", "next")));
}

const rule = (verdict) => h("section", { class: "panel rule", "aria-label": "The rule" },
  h("strong", {}, verdict.rule), verdict.announced && hint("First announced: ", verdict.announced.headline));

/** On one pile, the cards that made the verdict are no longer all in view. */
const cardsMade = ({ cards }) => cards.length > 0 && h("p", { class: "row made" }, fan(cards), listed(cards.map(kindName)));

function race(verdict, record, chosen, choose) {
  if (verdict.lanes.every(({ slap_ms }) => slap_ms == null)) return hint("This one needed no slap.");
  const spans = Object.keys(SPANS).filter((span) => span !== "From the flip" || verdict.cards_ms != null);
  return [timeline(verdict, record, chosen), h("div", { class: "tabs", role: "group", "aria-label": "Zoom" },
    spans.map((span) => h("button", { "aria-pressed": span === chosen, onclick: choose(span) }, span)))];
}

const corrections = (verdict, game) => game && h("p", { class: "row changes" }, verdictButtons(game, verdict));

/** The box keeps the seconds round the latest verdicts of the game on the table. */
async function reportFile(id, number) {
  if (!onTable(id) || !mayChange() || live.state.mode !== "play") return null;
  return (await get("/box")).reports.find(({ verdict }) => verdict === Number(number))?.file;
}

export async function photoFinishScreen(signal, id, number) {
  const screen = h("div", { class: "stack photo-finish" });
  let chosen = "Slaps";

  function draw(loaded) {
    const [verdict, record, report] = loaded;
    const game = onTable(id);
    const choose = (span) => () => {
      chosen = span;
      draw(loaded);
    };
    patch(screen, steps(id, verdict, record.verdicts), verdictBanner(verdict),
      h("div", { class: "columns" },
        rule(verdict),
        h("section", { class: "panel row at-the-slap", "aria-label": "At the slap" },
          hasCards(record) && [cardsMade(verdict), photo(verdict, game)], corrections(verdict, game)),
        panel("Who was first", race(verdict, withColours(record, id), chosen, choose))),
      report && h("p", { class: "row" }, h("a", { class: "button", href: report, download: true }, icon("download"), "Wrong? Save a report")));
  }

  const load = () => Promise.all([get(`/games/${id}/verdicts/${number}`), get(`/games/${id}`), reportFile(id, number)]);
  await followGame(signal, screen, id, load, draw);
  return screen;
}
