// Standings in one game, for a season or between any dates, and how each rating has moved.

import { keepFresh, live, revisionsOf } from "../live.js";
import { API, ask, get, post } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { empty, grid, hint, icon, panel, shortened } from "../parts.js";
import { place } from "../place.js";
import { confirmed, formDialog, saveButton } from "../popups.js";
import { games, rulesOf } from "../rules.js";
import { field } from "../setup/form.js";
import { counted, day, today } from "../words.js";
import { MOST_LINES, progressChart } from "./chart.js";
import { latestRules } from "./games.js";
import { longDay, printButton, sheet } from "./sheet.js";
import { wholeName } from "./whole-name.js";

const [ALL_TIME, DATES] = ["all", "dates"];
const [FIRST_DAY, LAST_DAY] = ["1971-01-01", "2999-12-31"]; // As the referee takes them.
const ABOUT_RANKS = "Most wins comes first, and then most points. You get a point for each player you finish ahead of.";
const ABOUT_RATINGS = "Everyone starts at 1000. A rating rises with finishing ahead of others, more so of strong players, and as it grows surer.";

/** Dates are taken in either order. One whose year is still being typed is left out. */
function between(...dates) {
  const [since, until] = dates.map((date) => (date >= FIRST_DAY && date <= LAST_DAY && date.length === LAST_DAY.length ? date : null));
  return since && until && until < since ? { since: until, until: since } : { since, until };
}

function query({ game, period, since, until }, seasons) {
  const season = seasons.find(({ id }) => String(id) === period);
  const dates = period === DATES ? between(since, until) : { season: season?.name };
  return new URLSearchParams(Object.entries({ game, ...dates }).filter(([, value]) => value));
}

const newSeason = () => formDialog("A new season", [
  field("Name", { name: "name", required: true, placeholder: "Spring term", autofocus: true }),
  field("From", { type: "date", name: "since", value: today(), required: true }),
  field("Until", { type: "date", name: "until" }, "Leave it empty if the season is still going."),
  saveButton(),
], (_, { name, since, until }) => post("/seasons", { name: name.value, since: since.value, until: until.value || null }));

async function removeSeason({ id, name }) {
  if (await confirmed(`Forget ${name}?`, "Its games are kept.", "Forget it")) await ask("DELETE", `/seasons/${id}`);
}

const seasonsPanel = (seasons) => panel("Seasons",
  h("ul", { class: "lines" }, seasons.map((season) => h("li", { class: "pairing" },
    h("div", {}, h("strong", {}, season.name), hint(day(season.since), " to ", season.until ? day(season.until) : "now")),
    h("button", { class: "changes", "aria-label": `Forget ${season.name}`, onclick: () => removeSeason(season) }, icon("close"))))),
  h("button", { class: "changes", onclick: newSeason }, icon("add"), "A new season"));

function filters(chosen, seasons, choose) {
  const menu = (label, key, options) => h("select", { "aria-label": label, onchange: choose(key) },
    options.map(([value, text]) => h("option", { value, selected: String(value) === chosen[key] }, text)));
  const date = (label, key) => field(label, { type: "date", min: FIRST_DAY, max: LAST_DAY, value: chosen[key], onchange: choose(key) });
  return h("div", { class: "panel pair-up filters" },
    menu("Game", "game", games.map(({ name, title }) => [name, title])),
    menu("When", "period", [[ALL_TIME, "All time"], ...seasons.map(({ id, name }) => [id, name]), [DATES, "Dates…"]]),
    chosen.period === DATES && [date("From", "since"), date("Until", "until")]);
}

function table({ standings, games: played }, search, redraw) {
  const [shown, showAll] = shortened(standings, redraw);
  const who = (row) => h("span", { class: "ranked" }, h("span", { class: ["token", row.rank === 1 && "seat-yellow"] }, row.rank),
    h("a", { href: `#/players/${row.player}` }, wholeName(row.name)));
  return panel("Standings",
    grid(["Player", "Wins", "Points", "Games"], shown.map((row) => [who(row), h("strong", {}, row.wins), h("strong", {}, row.points), row.games])),
    showAll,
    hint(`From ${counted(played, "game")}. ${ABOUT_RANKS}`),
    printButton(),
    h("div", { class: "pair-up" }, ["CSV", "JSON"].map((format) =>
      h("a", { class: "button", href: `${API}/export/standings.${format.toLowerCase()}?${search}`, download: true }, icon("download"), format))));
}

function standingsSheet({ standings, games: played, game, since, until }, season) {
  return sheet({
    title: `${rulesOf(game).title} standings`,
    subtitle: [season && h("bdi", {}, season, ": "), counted(played, "game"), since && ` from ${longDay(since)}`, ` up to ${longDay(until && until < today() ? until : today())}`],
    headings: ["Games", "Points", "Wins"],
    rows: standings.map(({ rank, name, games: sat, points, wins }) => ({ rank, name, figures: [sat, points, wins] })),
    notes: [ABOUT_RANKS],
  });
}

export async function standingsScreen(signal) {
  const screen = h("div", { class: "stack" });
  const chosen = (place().standings ??= { game: latestRules(await get("/games")), period: ALL_TIME });

  async function load() {
    const { seasons } = await get("/seasons");
    const search = query(chosen, seasons);
    return { seasons, search, standings: await get(`/standings?${search}&charts=${MOST_LINES}`) };
  }
  const choose = (key) => async ({ target }) => {
    chosen[key] = target.value;
    draw(await load());
  };
  function draw({ seasons, search, standings }) {
    if (String(search) !== String(query(chosen, seasons))) return; // Something else has been chosen since.
    patch(screen, filters(chosen, seasons, choose), h("div", { class: "columns" },
      standings.games ? table(standings, search, () => draw({ seasons, search, standings })) : empty("calm", live.state.mode === "demo" ? "Demo games stay out of the standings." : "No game was finished in that time."),
      h("div", { class: "stack" }, standings.games > 0 && panel("Ratings", progressChart(standings.players, standings.standings.length), hint(ABOUT_RATINGS)), seasonsPanel(seasons))),
    standings.games > 0 && standingsSheet(standings, search.get("season")));
  }
  await keepFresh(signal, revisionsOf("records"), load, draw);
  return screen;
}
