"use strict";

/**
 * Writes nanoseconds as the tables do.
 * @param {number} ns
 * @returns {string}
 */
function duration(ns) {
  const units = ["ns", "µs", "ms", "s"];
  while (ns >= 999.5 && units.length > 1) {
    ns /= 1000;
    units.shift();
  }
  return ns.toFixed(ns < 9.995 ? 2 : ns < 99.95 ? 1 : 0) + units[0];
}

/**
 * Keeps one use's rows in order of cost, by the formula in package advise.
 * @param {Element} section
 */
function keepRanked(section) {
  const [bandwidth, reads] = section.querySelectorAll("input");
  const body = section.querySelector("tbody");
  if (!body) return;
  const rows = [...body.rows];
  const stores = Number(section.getAttribute("data-stores"));
  const rank = () => {
    if (!(bandwidth.valueAsNumber > 0 && reads.valueAsNumber >= 0)) return;
    const costed = rows.map((row) => {
      const { encode, decode, bytes } = row.dataset;
      const transfer = (Number(bytes) / (bandwidth.valueAsNumber * 1e6)) * 1e9;
      return { row, cost: Number(encode) + stores * transfer + reads.valueAsNumber * (Number(decode) + transfer) };
    });
    let place = 0;
    for (const { row, cost } of costed.sort((a, b) => a.cost - b.cost)) {
      row.cells[0].textContent = row.classList.contains("barred") ? "" : String(++place);
      row.cells[2].textContent = duration(cost);
      body.append(row);
    }
  };
  section.addEventListener("input", rank);
  rank();
}

/** @type {Record<string, number>} */
const UNITS = { "µs": 1e3, ms: 1e6, s: 1e9, k: 1e3, M: 1e6, kB: 1e3, MB: 1e6, GB: 1e9 };

/**
 * Reads a cell such as "1.5ms" or "#3". It gives NaN for text.
 * @param {string} text
 * @returns {number}
 */
function figure(text) {
  const match = /^#?([\d.]+)([a-zA-Zµ]*)/.exec(text);
  return match ? Number(match[1]) * (UNITS[match[2]] ?? 1) : NaN;
}

/**
 * Sorts a table by the column whose heading is pressed.
 * @param {HTMLTableElement} table
 */
function makeSortable(table) {
  const original = [...table.tBodies[0].rows];
  table.tHead?.addEventListener("click", (event) => {
    const heading = event.target instanceof Element ? event.target.closest("th") : null;
    if (!heading) return;
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of table.querySelectorAll("th")) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";

    /** @param {HTMLTableRowElement} row */
    const text = (row) => (heading.textContent === "#" ? String(original.indexOf(row)) : (row.cells[heading.cellIndex].textContent ?? ""));
    const sorted = [...original].sort((a, b) => {
      const [x, y] = [text(a), text(b)];
      // Empty cells go last either way.
      return Number(x === "") - Number(y === "") || sign * (figure(x) - figure(y) || x.localeCompare(y));
    });
    table.tBodies[0].append(...sorted);
  });
}

document.querySelectorAll(".ranking").forEach(keepRanked);
for (const table of document.querySelectorAll("table")) {
  if (table.classList.contains("sortable")) makeSortable(table);
}
document.querySelector("#filter")?.addEventListener("input", (event) => {
  const wanted = event.target instanceof HTMLInputElement ? event.target.value.trim().toLowerCase() : "";
  for (const row of document.querySelectorAll("tr")) {
    if (row.parentElement?.classList.contains("filtered")) row.hidden = !(row.textContent ?? "").toLowerCase().includes(wanted);
  }
});
