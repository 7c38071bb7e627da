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
  const path = /** @type {SVGPathElement} */ (document.querySelector(svg.querySelector("use")?.href.baseVal ?? ""));
  path.style.stroke = "black";
  let picture = "";
  for (let y = 0; y < svg.viewBox.baseVal.height; ++y) {
    for (let x = 0; x < svg.viewBox.baseVal.width; ++x) picture += path.isPointInStroke({ x: x + 0.5, y: y + 0.5 }) ? "#" : ".";
    picture += "/";
  }
  return picture;
}

function visit() {
  /** @type {Record<string, string | number>} */
  const seen = { devices: textOf("thead th").replaceAll("\n", " ") };
  seen.signs = [...new Set(visible("td[data-state]").map((e) => getComputedStyle(e, "::before").content))].sort().join("");
  seen.outside = document.querySelectorAll("[src], link, [href*='//']").length;
  enter("words", "ENTRIES 16x16x16");
  seen.words = textOf("tbody th[scope=row], tbody td");
  enter("words", "fingerprint");
  seen.fingerprints = textOf("tbody th[scope=row], tbody td");
  enter("words", "families");
  enter("show", "different");
  seen.different = textOf("th[scope=row]");
  enter("words", "");
  enter("show", "failing");
  seen.failing = textOf("th[scope=row]");

  seen.closed = visible("aside").length;
  visible("td[data-state=failing] a")[0].click();
  seen.panel = textOf("aside p, aside h4, aside pre");
  seen.picture = visible("aside svg").length > 0 ? drawnPicture() : "";
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  seen.escaped = visible("aside").length;

  visible("[name=device]")[0].click();
  seen.unticked = `${visible("thead th").length} column, ${visible("th[scope=row]").length} rows`;
  return seen;
}

const lines = Object.entries(visit()).map(([key, value]) => `\n${key}: ${value}`);
document.documentElement.textContent = `${lines.join("")}\n`;
