// Appended to a copy of index.html. It uses the page as a person would, and leaves what it saw in place of the page.
"use strict";

/** @param {string} selector */
const visible = (selector) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))].filter((e) => e.checkVisibility());

/** @param {string} selector */
const textOf = (selector) => visible(selector).map((e) => e.innerText.trim()).join(" | ");

/**
 * @param {string} name
 * @param {string} value
 */
function enter(name, value) {
  const field = /** @type {HTMLInputElement} */ (visible(`[name=${name}]`)[0]);
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// The picture as the browser has laid it out, in the form of results.jsonl.
function drawnPicture() {
  const svg = /** @type {SVGSVGElement} */ (document.querySelector("aside:target svg"));
  const path = /** @type {SVGPathElement} */ (svg.querySelector("path"));
  path.style.stroke = "black";
  let picture = "";
  for (let y = 0; y < svg.viewBox.baseVal.height; ++y) {
    for (let x = 0; x < svg.viewBox.baseVal.width; ++x) picture += path.isPointInStroke({ x: x + 0.5, y: y + 0.5 }) ? "#" : ".";
    picture += "/";
  }
  return picture;
}

// The first row of the first table of families against entries.
function firstGridRow() {
  const [head, row] = /** @type {HTMLTableElement} */ (document.querySelector("table.grid")).rows;
  const states = [...row.cells].map((cell, i) => `${head.cells[i].textContent} ${cell.dataset.state}`);
  return `${row.cells[0].textContent}: ${states.slice(1).join(", ")}`;
}

function visit() {
  /** @type {Record<string, string | number>} */
  const seen = { devices: textOf("#verdicts h3"), verdicts: textOf("#verdicts li"), faults: textOf(".faults li") };
  seen.signs = [...new Set(visible("td[data-state]").map((e) => getComputedStyle(e, "::before").content))].sort().join("");
  seen.outside = document.querySelectorAll("[src], link, [href*='//']").length;
  seen.grid = firstGridRow();
  const rows = "#devices th[scope=row]";
  enter("words", "ENTRIES 16x16x16");
  seen.words = textOf(`${rows}, #devices tbody td`);
  enter("words", "fingerprint");
  seen.fingerprints = textOf(`${rows}, #devices tbody td`);
  enter("words", "BlockLoads");
  seen.unasked = textOf(rows);
  visible("[name=absent]")[0].click();
  seen.asked = textOf(rows);
  enter("words", "families");
  enter("show", "different");
  seen.different = textOf(rows);
  enter("words", "");
  enter("show", "failing");
  seen.failing = textOf(rows);

  seen.closed = visible("aside").length;
  visible(".faults a")[0].click();
  seen.panel = textOf("aside li, aside p, aside h4, aside pre");
  seen.commands = textOf("aside .command");
  seen.picture = visible("aside svg").length > 0 ? drawnPicture() : "";
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  seen.escaped = visible("aside").length;
  visible("td[data-state=failing] a")[0].click();
  seen.from_cell = textOf("aside h2");

  visible("[name=device]")[0].click();
  seen.unticked = `${visible("#devices thead th").length} column, ${visible(rows).length} rows`;
  return seen;
}

const lines = Object.entries(visit()).map(([key, value]) => `\n${key}: ${value}`);
document.documentElement.textContent = `${lines.join("")}\n`;
