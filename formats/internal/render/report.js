"use strict";

/**
 * Hides the rows of a table in which no cell holds the typed text.
 * @param {HTMLElement} filter
 * @returns {void}
 */
function enable(filter) {
  const input = /** @type {HTMLInputElement} */ (filter.querySelector("input"));
  const output = /** @type {HTMLOutputElement} */ (filter.querySelector("output"));
  const grid = /** @type {HTMLElement} */ (filter.nextElementSibling);
  const rows = /** @type {HTMLTableRowElement[]} */ ([...grid.querySelectorAll("tbody tr")]);
  filter.hidden = false;
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const row of rows) {
      row.hidden = ![...row.cells].some((cell) => (cell.textContent ?? "").toLowerCase().includes(wanted));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    output.value = wanted ? `${shown} of the ${rows.length} lines here match “${wanted}”` : "";
  });
}

/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".filter")).forEach(enable);
