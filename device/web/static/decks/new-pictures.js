// After a game, the offer to add the cards that were named by hand to the deck.

import { post } from "../pair/api.js";
import { h } from "../pair/dom.js";
import { panel } from "../parts.js";
import { toast } from "../popups.js";
import { counted, kindName } from "../words.js";

export function newPictures({ phase, new_pictures: pictures }) {
  if (!pictures.length || !["lobby", "over"].includes(phase)) return null;
  const settle = (keep) => async () => {
    await post("/new-pictures", { keep });
    if (keep) toast("The deck has the new pictures.");
  };
  return panel(`Add ${counted(pictures.length, "picture")} to the deck?`,
    h("ul", { class: "new-pictures" }, pictures.map(({ kind, picture }) =>
      h("li", {}, h("img", { class: "card", src: picture, alt: "" }), kindName(kind)))),
    h("div", { class: "row" }, h("button", { class: "primary", onclick: settle(true) }, "Add to the deck"),
      h("button", { onclick: settle(false) }, "No, thanks")));
}
