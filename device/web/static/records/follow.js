// Keeping a page of the records up to date while its game is still on the table.

import { live, watch } from "../live.js";

/** The game on the table, if it is the one with this id. */
export function onTable(id) {
  const game = live.state?.game;
  return game && (id === "live" || id === String(game.id)) ? game : null;
}

/** Draws what `load` gives, and does so again after each ruling in that game. */
export async function follow(signal, id, load, draw) {
  const gist = () => {
    const game = onTable(id);
    return JSON.stringify(game && [game.verdict, game.result]);
  };
  let seen = gist();
  let loaded = await load();
  draw(loaded);
  watch(signal, async () => {
    if (gist() === seen) return;
    const asked = (seen = gist());
    const latest = id === "live" && !onTable(id) ? loaded : await load().catch(() => loaded);
    if (asked === seen) draw((loaded = latest));
  });
}
