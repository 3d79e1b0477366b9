// An event in words, for its screen, its sheet and the table's screen.

import { longDay } from "../records/sheet.js";
import { rulesOf } from "../rules.js";
import { counted } from "../words.js";

const TIE_BREAKS = { wins: "for having more wins", "head-to-head": "for finishing ahead when they met", lot: "by lot" };

export const SCORING = "A heat is worth 12 points to its winner and 0 to whoever is last, with even steps between. "
  + "A tie on points goes by wins, then by who finished ahead when they met, and then by lot.";

/** The marks keep a name that is written right to left from reordering the words around it. */
export const isolated = (name) => `\u2068${name}\u2069`;

export const about = (event) => [rulesOf(event.game).title, longDay(event.day), `${counted(event.games_each, "heat")}\u00a0each`].join(" · ");

export const tieNote = ({ tie }) =>
  tie && `The last place in the final was a tie on points. It went to ${isolated(tie.through)}, ${TIE_BREAKS[tie.by]}.`;

export const callTitle = ({ call, heats, heats_left }, final = call.final) =>
  (final ? "The final" : `Heat ${heats.length + 1} of ${heats.length + Math.max(1, heats_left)}`);
