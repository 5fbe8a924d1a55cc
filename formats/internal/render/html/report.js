"use strict";

/** @typedef {[text: string, style: string, typed: string]} Cell */

/** The most lines that a filter adds to those on the page. */
const mostAdded = 500;

/**
 * Drops what a reader cannot see or need not type: letter case, padding and hidden characters.
 * @param {string} text
 * @returns {string}
 */
function normalise(text) {
  return text.normalize("NFC").replace(/[\s\p{C}]+/gu, " ").trim().toLowerCase();
}

/**
 * Returns a test of a line's cells. A key of several columns is typed with commas, tabs or spaces
 * between its parts, and then each part must be in some cell.
 * @param {string} query
 * @param {boolean} exact
 * @returns {(cells: string[]) => boolean}
 */
function matcher(query, exact) {
  const readings = [[query], query.split(/[,;|\t]/), query.split(/[,;|\s]/)]
    .map((parts) => parts.map(normalise).filter(Boolean))
    .filter((parts) => parts.length > 0);
  /** @type {(cells: string[], part: string) => boolean} */
  const holds = (cells, part) => cells.some((cell) => (exact ? cell === part : cell.includes(part)));
  return (cells) => readings.some((parts) => parts.every((part) => holds(cells, part)));
}

/**
 * Returns the texts by which a line is found. Row numbers are left out, as they would pass for keys.
 * @param {Cell[]} line
 * @returns {string[]}
 */
function searchable(line) {
  return line.flatMap(([text, style, typed]) => (style.includes("aside") ? [] : [text, typed])).filter(Boolean).map(normalise);
}

/**
 * @param {HTMLTableRowElement} row
 * @returns {Cell[]}
 */
function lineOf(row) {
  return [...row.cells].map((cell) => [cell.textContent ?? "", cell.className, cell.dataset.typed ?? ""]);
}

/**
 * @param {Cell[]} line
 * @param {HTMLTableElement} table
 * @returns {HTMLTableRowElement}
 */
function rowOf(line, table) {
  const row = document.createElement("tr");
  line.forEach(([text, style], column) => {
    const cell = row.insertCell();
    cell.className = `${table.rows[0].cells[column].dataset.cells} ${style}`;
    cell.appendChild(document.createElement("bdi")).textContent = text;
  });
  return row;
}

/**
 * Narrows a table to the lines that hold what is typed, those not shown at first included.
 * @param {HTMLElement} filter
 * @returns {void}
 */
function enableFilter(filter) {
  const [query, exact] = filter.querySelectorAll("input");
  const output = /** @type {HTMLOutputElement} */ (filter.querySelector("output"));
  const rest = /** @type {HTMLElement | null} */ (filter.querySelector(".rest"));
  const table = /** @type {HTMLTableElement} */ (filter.parentElement?.querySelector("table"));
  const rows = [...table.tBodies[0].rows];
  const more = /** @type {Cell[][]} */ (JSON.parse(filter.querySelector("script")?.textContent ?? "[]"));
  const added = table.createTBody();
  /** @type {string[][] | undefined} */
  let index;

  filter.hidden = false;
  filter.addEventListener("input", () => {
    index ??= [...rows.map(lineOf), ...more].map(searchable);
    const active = query.value.trim() !== "";
    const found = index.map(matcher(query.value, exact.checked));
    rows.forEach((row, i) => (row.hidden = active && !found[i]));
    const further = more.filter((_, i) => found[rows.length + i]);
    added.replaceChildren(...further.slice(0, mostAdded).map((line) => rowOf(line, table)));

    const [matching, all] = [found.filter(Boolean).length, found.length].map((n) => n.toLocaleString("en"));
    const cut = further.length > mostAdded ? "; only the first are shown" : "";
    output.value = active ? `${matching} of the ${all} lines here match “${query.value.trim()}”${cut}.` : "";
    if (rest) rest.hidden = !active;
  });
}

/**
 * Says when a table is wider than its place, and lets the keyboard scroll it.
 * @param {HTMLElement} grid
 * @returns {void}
 */
function markScrolling(grid) {
  const sideways = grid.scrollWidth > grid.clientWidth + 1;
  /** @type {HTMLElement} */ (grid.previousElementSibling).hidden = !sideways;
  if (sideways || grid.scrollHeight > grid.clientHeight + 1) {
    Object.assign(grid, { tabIndex: 0, role: "region", ariaLabel: "Table that scrolls" });
  }
}

const grids = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".grid"));
/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".filter")).forEach(enableFilter);
grids.forEach(markScrolling);
addEventListener("resize", () => grids.forEach(markScrolling));
