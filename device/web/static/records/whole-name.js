// Names in tables of results. One that is too wide is made smaller, so that no word of it is broken.

import { h } from "../pair/dom.js";

const MEASURED_PX = 100;
const BREAKS = /(?<=[\s\-\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])/u;
const ruler = document.createElement("canvas").getContext("2d");
let font;

function ems(text) {
  if (!font) ruler.font = font = `800 ${MEASURED_PX}px ${getComputedStyle(document.body).fontFamily}`;
  return (ruler.measureText(text).width / MEASURED_PX).toFixed(2);
}

/** It fills its parent's width. The stylesheet is told how wide the name is, and how wide its longest word is. */
export function wholeName(name) {
  const style = { "--name-ems": ems(name), "--word-ems": Math.max(...name.split(BREAKS).map(ems)) };
  return h("span", { class: "whole-name" }, h("bdi", { style }, name));
}
