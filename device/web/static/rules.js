// What the referee says about each game: its title, buttons, cards and house rules. The page itself knows no game.

import { get } from "./pair/api.js";

export const games = [];
const kinds = new Map();

export async function loadRules() {
  games.splice(0, Infinity, ...(await get("/rules")).games);
  for (const its of games.flatMap((game) => game.kinds)) kinds.set(its.kind, its);
}

/** A log from a later release may hold a game that this one does not know. */
export const rulesOf = (name) =>
  games.find((game) => game.name === name) ?? { name, title: name, piles: "own", buttons: [], kinds: [], house_rules: [] };

export const buttonOf = (rules, name) => rulesOf(rules).buttons.find(({ button }) => button === name);
export const kindOf = (kind) => kinds.get(kind);
