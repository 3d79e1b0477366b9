// What the referee says about each game: its title, buttons, cards and house rules. The page itself knows no game.

export const games = [];
const kinds = new Map();

export function learnRules(answer) {
  games.splice(0, Infinity, ...answer.games);
  for (const its of games.flatMap((game) => game.kinds)) kinds.set(its.kind, its);
}

/** A log from a later release may hold a game that this one does not know. */
export const rulesOf = (name) =>
  games.find((game) => game.name === name) ?? { name, title: name, piles: "own", buttons: [], kinds: [], house_rules: [] };

export const buttonOf = (rules, name) => rulesOf(rules).buttons.find(({ button }) => button === name);
export const kindOf = (kind) => kinds.get(kind);
