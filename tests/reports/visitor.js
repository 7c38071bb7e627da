// The browser test loads this into each page. It looks at the page, and uses it, as a person would.
"use strict";

/** @param {string} selector */
const visible = (selector) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))].filter((e) => e.checkVisibility());
/** @param {HTMLElement[]} elements */
const joined = (elements) => elements.map((e) => e.innerText.trim().replaceAll(/\s*\n\s*/g, " ")).join(" | ");
/** @param {string} selector */
const textOf = (selector) => joined(visible(selector));
const rowNames = () => textOf("#devices th[scope=row] > span");
const rowTexts = () => textOf("#devices th[scope=row], #devices tbody td");
const focused = () => joined([/** @type {HTMLElement} */ (document.activeElement)]);

/**
 * @param {string} selector
 * @param {string} text that the element has
 */
const click = (selector, text = "") => visible(selector).filter((e) => e.innerText.includes(text))[0].click();

/**
 * @param {string} name
 * @param {string} value
 */
function enter(name, value) {
  const field = /** @type {HTMLInputElement} */ (visible(`[name=${name}]`)[0]);
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// The form, and the table that it ought to describe.
function view() {
  const fields = [...new FormData(document.forms[0])].map(([name, value]) => `${name}=${value}`);
  return `${fields.join(" ")}: ${textOf("#devices thead th")}: ${rowNames()}`;
}

/** @param {string} selector of elements that must lie in the window, with nothing over them */
function inSight(selector) {
  const isInSight = (/** @type {HTMLElement} */ element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isInside = top > -1 && bottom <= innerHeight && left >= 0 && left < innerWidth;
    return isInside && element.contains(document.elementFromPoint(Math.min(left + 9, right), (top + bottom) / 2));
  };
  return joined(visible(selector).filter(isInSight));
}

// The words that run over the end of a line. A name's words end at punctuation and at capitals.
function brokenWords() {
  const broken = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const word of node.textContent?.matchAll(/[A-Z]?[a-z0-9]+/g) ?? []) {
      const range = new Range();
      range.setStart(node, word.index ?? 0);
      range.setEnd(node, (word.index ?? 0) + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}

// The picture as the browser has laid it out, in the form of results.jsonl.
function drawnPicture() {
  const svg = /** @type {SVGSVGElement} */ (document.querySelector("aside:target svg"));
  const path = /** @type {SVGPathElement} */ (svg.querySelector("path"));
  const { width, height } = svg.viewBox.baseVal;
  const rowAt = (/** @type {number} */ y) =>
    Array.from({ length: width }, (_, x) => (path.isPointInStroke({ x: x + 0.5, y: y + 0.5 }) ? "#" : ".")).join("");
  return Array.from({ length: height }, (_, y) => rowAt(y)).join("\n");
}

// The first row of the first table of families against entries.
function firstGridRow() {
  const [head, row] = /** @type {HTMLTableElement} */ (document.querySelector("table.grid")).rows;
  const states = [...row.cells].map((cell, i) => `${head.cells[i].textContent} ${cell.dataset.state}`);
  return `${row.cells[0].textContent}: ${states.slice(1).join(", ")}`;
}

// Each feature whose row says something else than its extension's line on the device's card.
function disagreements() {
  const allowed = new Map([
    ["failing", ["new failures", "known failures"]],
    ["verified", ["no failure", "compiled only", "new failures", "known failures"]],
    ["compiles", ["compiled only", "new failures", "known failures"]],
    ["not tested", ["not tested", "no failure", "compiled only", "new failures", "known failures"]],
  ]);
  const found = [];
  for (const row of [.../** @type {HTMLTableSectionElement} */ (document.querySelector("[data-title=Features]")).rows].slice(1)) {
    const extension = row.querySelector("small")?.textContent;
    for (const [column, card] of visible("#verdicts article").entries()) {
      const name = [...card.querySelectorAll("code")].find((code) => code.textContent === extension);
      const standing = name ? (name.closest("li")?.dataset.state ?? "not advertised") : "missing";
      const state = row.cells[column + 1].dataset.state ?? "";
      if (!(allowed.get(state)?.includes(standing) ?? standing !== "missing")) found.push(`${extension}: ${standing}, ${state}`);
    }
  }
  return found;
}
