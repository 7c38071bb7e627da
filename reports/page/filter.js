// Hides rows and columns as the form says. The address can fill it in: index.html?words=f16&show=failing
"use strict";

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const table = /** @type {HTMLTableElement} */ (document.querySelector("#devices"));
const counter = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
const words = /** @type {HTMLInputElement} */ (form.elements.namedItem("words"));
const show = /** @type {HTMLSelectElement} */ (form.elements.namedItem("show"));
const absent = /** @type {HTMLInputElement} */ (form.elements.namedItem("absent"));
const devices = [...form.querySelectorAll("input")].filter((input) => input.name === "device");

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
      const name = `${section.dataset.title} ${row.cells[0].textContent}`.toLowerCase();
      row.hidden = !hasWantedState(filterColumns(row)) || !wanted.every((word) => name.includes(word));
      if (!row.hidden) ++shown;
    }
    section.hidden = rows.every((row) => row.hidden);
    total += rows.length;
  }
  counter.value = `${shown} of ${total} rows`;
}

const preset = new URLSearchParams(location.search);
words.value = preset.get("words") ?? "";
show.value = preset.get("show") ?? "";
form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && document.querySelector("aside:target")) location.hash = "closed";
});
filter();
