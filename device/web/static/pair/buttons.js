// A seat's buttons, in the order they have on its panel.

export const BUTTONS = { slap: "Slap", bananas: "Go Bananas!", gator: "Gotcha Gator!", splat: "Splat!" };
