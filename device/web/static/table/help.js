// How a game is played, in pictures.

import { get } from "../pair/api.js";
import { h } from "../pair/dom.js";
import { card, fan } from "../parts.js";
import { dialog } from "../popups.js";
import { rulesOf } from "../rules.js";
import { capital, counted, kindName } from "../words.js";

const challengeCard = ({ label, rule, cards }) => h("section", { class: "challenge" },
  h("p", {}, h("strong", {}, label), " ", rule),
  h("ul", {}, cards.map(({ kind, chances }) =>
    h("li", {}, card(kind), h("span", { class: "unseen" }, `${kindName(kind)}: `), counted(chances, "chance")))));

/** What may be claimed: each callout's cards, and each pattern that the house rules allow. */
export function rulesCard(name, houseRules = {}) {
  const { goal, how, buttons, patterns = [], challenge } = rulesOf(name);
  const claimable = [...buttons, ...patterns].filter(({ claims, house_rule }) => claims && (!house_rule || houseRules[house_rule]));
  return [
    h("p", {}, h("strong", {}, goal), " ", how),
    h("ul", { class: "pairs" }, claimable.map(({ label, claims, also, cards }) =>
      h("li", {}, fan(cards), h("p", {}, h("strong", {}, label), " ", capital(claims), also && `. ${also}`)))),
    challenge && challengeCard(challenge),
  ];
}

export const howToPlay = async (name) => dialog(rulesOf(name).title, rulesCard(name, (await get("/settings")).rules));
