// The address opens a fault's panel with no script. This adds the buttons that copy, and looks after the focus.
"use strict";

/** @type {HTMLElement | null} The link that opened the panel. */
let openingLink = null;

/** @param {HTMLButtonElement} button */
async function copyCommand(button) {
  const command = /** @type {HTMLElement} */ (button.parentElement?.nextElementSibling);
  try {
    await navigator.clipboard.writeText(command.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    // A page that is served over plain HTTP has no clipboard object.
    getSelection()?.selectAllChildren(command);
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

for (const button of document.querySelectorAll("button")) {
  button.hidden = false;
  button.addEventListener("click", () => copyCommand(button));
  button.addEventListener("blur", () => (button.textContent = "Copy"));
}

document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link?.hash.startsWith("#fault-")) openingLink = link;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && document.querySelector("aside:target")) location.hash = "closed";
});

addEventListener("hashchange", ({ oldURL }) => {
  const closed = new URL(oldURL).hash;
  if (!closed.startsWith("#fault-") || document.querySelector(":target")) return;
  const listed = [...document.querySelectorAll("a")].find((link) => link.hash === closed);
  (openingLink?.getAttribute("href") === closed ? openingLink : listed)?.focus();
});
