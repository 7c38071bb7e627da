// Hides rows and columns as the form says. The address holds the form: index.html?words=f16&show=failing&hide=lavapipe
"use strict";

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const table = /** @type {HTMLTableElement} */ (document.querySelector("#devices"));
const counter = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
const words = /** @type {HTMLInputElement} */ (form.elements.namedItem("words"));
const show = /** @type {HTMLSelectElement} */ (form.elements.namedItem("show"));
const absent = /** @type {HTMLInputElement} */ (form.elements.namedItem("absent"));
const devices = [...form.querySelectorAll("input")].filter((input) => input.name === "device");

/**
 * The component types that a word stands for, as in f16, fp16, half or int8.
 * @param {string} word
 * @returns {string[]} none if it is no type
 */
function typesNamed(word) {
  const known = { half: "fp16", double: "fp64", bfloat16: "bf16", bfloat: "bf16" };
  const name = Object.entries(known).find(([alias]) => alias === word)?.[1] ?? word;
  if (["bf16", "e4m3", "e5m2"].includes(name)) return [name];
  const [, kind, bits] = name.match(/^(fp?|float|s|sint|u|uint|i|int)(8|16|32|64)$/) ?? [];
  if (kind === undefined) return [];
  if (kind[0] === "f") return bits === "8" ? ["e4m3", "e5m2", "float8"] : [`f${bits}`];
  return kind[0] === "i" ? [`s${bits}`, `u${bits}`] : [kind[0] + bits];
}

/** @param {string} text */
const sizesIn = (text) => text.match(/(\d+)x(\d+)x(\d+)/)?.slice(1).map(Number);

/**
 * @param {string} name of a row, in lower case
 * @param {string} word
 * @param {boolean} hasMultiples whether the row stands for every multiple of its sizes
 */
function matches(name, word, hasMultiples) {
  const types = typesNamed(word);
  const parts = name.split(/[^a-z0-9]+/);
  if (types.length > 0) return [word, ...types].some((type) => parts.includes(type));
  const [sizes, granule] = [sizesIn(word), sizesIn(name)];
  if (hasMultiples && sizes && granule && sizes.every((size, i) => size % granule[i] === 0)) {
    word = word.replace(sizes.join("x"), granule.join("x"));
  }
  // f16_f16 is not in bf16_f16, nor 6x8 in 16x8.
  const isWhole = sizes || typesNamed(word.split("_")[0]).length > 0;
  return isWhole ? name.replaceAll(/[ /.]/g, "_").includes(`_${word}`) : name.includes(word);
}

/**
 * Hides the cells of the devices that are not ticked.
 * @param {HTMLTableRowElement} row
 * @returns {HTMLTableCellElement[]} the other devices' cells
 */
function filterColumns(row) {
  const cells = [...row.cells].slice(1);
  cells.forEach((cell, column) => (cell.hidden = !devices[column].checked));
  return cells.filter((cell) => !cell.hidden);
}

/** @param {HTMLTableCellElement[]} cells */
function hasWantedState(cells) {
  const states = cells.map((cell) => (cell.dataset.state === "measured" ? cell.textContent : cell.dataset.state));
  if (!absent.checked && states.every((state) => state === "not advertised")) return false;
  if (show.value === "different") return new Set(states).size > 1;
  return show.value === "" || states.includes(show.value);
}

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  let shown = 0;
  let total = 0;
  filterColumns(table.rows[0]);
  for (const section of table.tBodies) {
    const rows = [...section.rows].slice(1);
    for (const row of rows) {
      const name = `${section.dataset.title} ${row.querySelector("span")?.textContent}`.toLowerCase();
      const isNamed = wanted.every((word) => matches(name, word, "multiples" in section.dataset));
      row.hidden = !hasWantedState(filterColumns(row)) || !isNamed;
      if (!row.hidden) ++shown;
    }
    section.hidden = rows.every((row) => row.hidden);
    document.querySelector(`nav [href="#${section.id}"]`)?.toggleAttribute("hidden", section.hidden);
    total += rows.length;
  }
  counter.value = `${shown} of ${total} rows`;
}

function writeAddress() {
  const query = new URLSearchParams();
  if (words.value !== "") query.set("words", words.value);
  if (show.value !== "") query.set("show", show.value);
  if (absent.checked) query.set("absent", "1");
  for (const device of devices) if (!device.checked) query.append("hide", device.value);
  const address = new URL(location.href);
  address.search = query.toString();
  history.replaceState(null, "", address);
}

function readAddress() {
  const query = new URLSearchParams(location.search);
  words.value = query.get("words") ?? "";
  show.value = query.get("show") ?? "";
  if (show.selectedIndex < 0) show.value = "";
  absent.checked = query.has("absent");
  for (const device of devices) device.checked = !query.getAll("hide").includes(device.value);
  filter();
}

// The browser would scroll the page to the section, and so the devices' names out of sight.
function revealSection() {
  const section = table.querySelector("tbody:target");
  const box = table.parentElement;
  if (!section || !box || !table.tHead) return;
  box.scrollTop += section.getBoundingClientRect().top - table.tHead.getBoundingClientRect().bottom;
  box.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", () => {
  filter();
  writeAddress();
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("pageshow", readAddress);
addEventListener("popstate", readAddress);
addEventListener("load", revealSection);
document.querySelector("nav")?.addEventListener("click", () => requestAnimationFrame(revealSection));
readAddress();
