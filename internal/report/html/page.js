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
 * A row that could be picked. cards.go describes these three types.
 * @typedef {object} Offer
 * @property {string} name
 * @property {string} library
 * @property {string} module
 * @property {number} encode
 * @property {number} decode
 * @property {number[]} encodes
 * @property {number[]} decodes
 * @property {number} bytes
 * @property {string} barred
 * @property {Record<string, string>} lacks
 * @property {boolean} dropsIn
 * @property {number} upheaval
 * @property {boolean} screened
 * @property {string} link
 * @property {string[]} price
 * @property {string} options
 * @property {string} command
 * @property {string} adopt
 *
 * @typedef {{stores: number, inMemory: boolean, offers: Offer[]}} Use
 * @typedef {{baseline: string, tieMargin: number, bounds: (number[] | null)[], uses: Record<string, Use>}} Choices
 */

/**
 * An offer under the reader's numbers and requirements.
 * @typedef {Offer & {time: number, cost: number, costs: number[], excluded: string}} Costed
 */

/** @type {Choices} */
const choices = JSON.parse(document.querySelector("#choices")?.textContent ?? "{}");

/**
 * Returns a use's rows in order of cost, by the formula in package advise.
 * @param {Use} use
 * @param {number} megabytes a second
 * @param {number} reads
 * @param {string[]} required
 * @returns {Costed[]}
 */
function rank(use, megabytes, reads, required) {
  const costed = use.offers.map((offer) => {
    const transfer = (((use.stores + reads) * offer.bytes) / megabytes) * 1e3;
    const time = offer.encode + reads * offer.decode;
    const costs = offer.encodes.map((encode, round) => encode + reads * offer.decodes[round] + transfer);
    return { ...offer, time, cost: time + transfer, costs, excluded: exclusion(offer, required) };
  });
  return costed.sort((a, b) => a.cost - b.cost);
}

/**
 * Says why a row can't be the pick, or returns "". A team that won't move its bytes can always
 * stay, and a drop-in may have a fault that the baseline has too.
 * @param {Offer} offer
 * @param {string[]} required
 * @returns {string}
 */
function exclusion(offer, required) {
  const lack = required.map((trait) => offer.lacks[trait]).find(Boolean) ?? "";
  if (!required.includes("drop-in")) return offer.barred || lack;
  return offer.dropsIn || offer.name === choices.baseline ? lack : offer.barred || "is no drop-in";
}

/**
 * Reports whether two rows' costs can't be told apart, as package stats does.
 * @param {Costed} a
 * @param {Costed} b
 * @returns {boolean}
 */
function tie(a, b) {
  const ratios = a.costs.slice(0, b.costs.length).map((cost, round) => cost / b.costs[round]);
  const bounds = choices.bounds[ratios.length];
  ratios.sort((x, y) => x - y);
  return bounds !== null && ratios[bounds[0]] <= 1 + choices.tieMargin && ratios[bounds[1]] >= 1 / (1 + choices.tieMargin);
}

/**
 * @param {number} ratio
 * @param {string} less
 * @returns {string}
 */
function change(ratio, less) {
  const percent = Math.round(100 * (ratio - 1));
  return percent === 0 ? "no more" : percent < 0 ? `${-percent}% ${less}` : `${percent}% more`;
}

/**
 * Makes an element. Text stays text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} content
 * @returns {HTMLElementTagNameMap[K]}
 */
function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

/**
 * @param {string} href or "" for plain text
 * @param {string} text
 * @returns {Node | string}
 */
function link(href, text) {
  return href ? Object.assign(element("a", "", text), { href }) : text;
}

/**
 * @param {string} command
 * @returns {HTMLElement}
 */
function copyable(command) {
  const text = element("pre", "command", command);
  const button = element("button", "copy", "Copy");
  button.addEventListener("click", () => {
    getSelection()?.selectAllChildren(text); // which is something, where the clipboard is refused
    navigator.clipboard?.writeText(command).then(() => (button.textContent = "Copied"), () => {});
  });
  return element("div", "copyable", text, button);
}

/**
 * Words the advice for a use.
 * @param {Use} use
 * @param {Costed[]} ranked
 * @returns {HTMLElement[]}
 */
function answer(use, ranked) {
  const field = ranked.filter((row) => !row.excluded);
  if (!field.length) return [element("p", "pick alert", "No row qualifies."), element("p", "", "The list below says why for each.")];
  const tied = field.filter((row, i) => i === 0 || tie(row, field[0]));
  const best = tied.reduce((least, row) => (row.upheaval < least.upheaval ? row : least));

  const today = ranked.find((row) => row.name === choices.baseline);
  /** @param {Costed} row */
  const gain = (row) =>
    today &&
    `${change(row.cost / today.cost, "less")} time in total ` +
      `(${change(row.time / today.time, "less")} to encode and decode, ${change(row.bytes / today.bytes, "fewer")} bytes) than ${today.name}`;
  const facts = element("dl", "");
  /** @type {(term: string, ...content: (Node | string)[]) => void} */
  const fact = (term, ...content) => facts.append(element("dt", "", term), element("dd", "", ...content));

  if (best !== today) {
    fact("Gain", `${gain(best) ?? `Not known, as ${choices.baseline} was not timed here`}.`);
    const price = best.price.map((cost) => element("li", "", cost));
    if (best.link) price.push(element("li", "", link(best.link, "the fields, with examples")));
    fact("What would break, or cost you", best.price.length ? element("ul", "", ...price) : `Nothing, on these records, that ${choices.baseline} doesn't.`);
  }
  if (best.barred) fact("Beware", link(best.link, `As today, it ${best.barred}.`));
  if (best.screened) fact("Beware", `It had only ${best.costs.length} of the rounds. Run again with these numbers before you decide.`);
  if (best.options) fact("Options", element("pre", "", best.options));
  if (best.command || best.adopt) fact("Next", best.command ? copyable(best.command) : best.adopt);

  const ties = tied.filter((row) => row !== best);
  if (ties.length) fact("A tie with", ties.map((row) => row.name).join(", "));
  const runnerUp = field.find((row) => ![best, ...ties].some((named) => named.library === row.library));
  if (runnerUp) fact("Next best library", `${runnerUp.name}, which costs ${change(runnerUp.cost / best.cost, "less")}.`);
  const dropIn = ranked.find((row) => row.dropsIn && !exclusion(row, [...requirements(), "drop-in"]));
  if (dropIn !== best) fact(`Drop-in for ${choices.baseline}`, dropIn ? `${dropIn.name} (${dropIn.module}): ${gain(dropIn) ?? "the same format"}.` : "None.");
  if (use.inMemory) {
    const least = Math.min(...field.map((row) => row.bytes));
    const smallest = field.find((row) => row.bytes <= 1.01 * least) ?? best;
    fact("Least memory", `${smallest.name}, at ${smallest.bytes.toFixed(0)} bytes a record.`);
  }
  return [element("p", "pick", `${best === today ? "Stay with" : "Use"} ${best.name}`), element("p", "module", best.module), facts];
}

/**
 * @param {Costed[]} ranked
 * @returns {HTMLTableRowElement[]}
 */
function rankingRows(ranked) {
  let place = 0;
  return ranked.map((row) => {
    const name = element("td", "", row.name, " ");
    if (row.excluded) name.append(element("small", "", link(row.excluded === row.barred ? row.link : "", row.excluded)));
    const line = element("tr", row.excluded ? "barred" : "", element("td", "number", row.excluded ? "" : String(++place)), name);
    line.append(element("td", "number", duration(row.cost) + (row.screened ? "*" : "")));
    line.dataset.name = row.name;
    return line;
  });
}

/** @returns {string[]} */
function requirements() {
  return [...document.querySelectorAll("#requirements :checked")].map((box) => box.getAttribute("name") ?? "");
}

/**
 * Brings a card into step with the controls.
 * @param {Element} card
 */
function advise(card) {
  const use = choices.uses[card.getAttribute("data-use") ?? ""];
  const [bandwidth, reads] = card.querySelectorAll("input");
  bandwidth.ariaInvalid = String(!(bandwidth.valueAsNumber >= 1e-6));
  reads.ariaInvalid = String(!(reads.valueAsNumber >= 0 && reads.valueAsNumber <= 1e12));
  const faults = [
    ...(bandwidth.ariaInvalid === "true" ? ["MB/s must be a number above 0."] : []),
    ...(reads.ariaInvalid === "true" ? ["Reads per write must be a number from 0 up."] : []),
  ];
  const ranked = faults.length ? [] : rank(use, bandwidth.valueAsNumber, reads.valueAsNumber, requirements());
  card.querySelector(".answer")?.replaceChildren(...(faults.length ? faults.map((fault) => element("p", "alert", fault)) : answer(use, ranked)));
  card.querySelector("tbody")?.replaceChildren(...rankingRows(ranked));
}

/** @type {Record<string, number>} */
const UNITS = { "µs": 1e3, ms: 1e6, s: 1e9, k: 1e3, M: 1e6, kB: 1e3, MB: 1e6, GB: 1e9 };

/**
 * Reads a cell such as "1.5ms" or "#3". It gives NaN for text.
 * @param {string} text
 * @returns {number}
 */
function figure(text) {
  const match = /^[#=]?([\d.]+)([a-zA-Zµ]*)/.exec(text);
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

/** Shows the measured rows whose name or status has the filter's text, and says if none has. */
function filter() {
  const box = document.querySelector("#filter");
  const wanted = box instanceof HTMLInputElement ? box.value.trim().toLowerCase() : "";
  for (const row of document.querySelectorAll(".filtered > tr")) {
    row.toggleAttribute("hidden", !row.getAttribute("data-row")?.toLowerCase().includes(wanted));
  }
  /** @param {ParentNode} part */
  const matches = (part) => part.querySelector(".filtered > tr:not([hidden])") !== null;
  for (const section of document.querySelectorAll(".section")) {
    section.querySelector(".unmatched")?.toggleAttribute("hidden", matches(section));
  }
  document.querySelector("#matches")?.replaceChildren(matches(document) ? "" : element("span", "alert", `No row matches “${wanted}”.`));
}

function update() {
  document.querySelectorAll(".card").forEach(advise);
  filter();
}

/** Opens the finding that a link leads to. */
function reveal() {
  document.getElementById(location.hash.slice(1))?.setAttribute("open", "");
}

// A browser would restore the controls at a time of its own, and tell no script. So that is
// turned off, and their state is kept with the page's entry in the history.
const controls = [...document.querySelectorAll("input")];
/** @type {{value: string, checked: boolean}[] | null} */
const saved = history.state;
if (saved?.length === controls.length) controls.forEach((control, i) => Object.assign(control, saved[i]));
const save = () => history.replaceState(controls.map(({ value, checked }) => ({ value, checked })), "");
document.addEventListener("input", () => {
  update();
  save();
});
addEventListener("hashchange", () => {
  reveal();
  save();
});
document.addEventListener("click", (event) => {
  if (event.target instanceof HTMLAnchorElement) setTimeout(reveal); // a second click changes no hash
});

addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll(".remark:not([open]), .section:not([open]), .section details:not([open])")];
  for (const details of closed) details.setAttribute("open", "");
  addEventListener("afterprint", () => closed.forEach((details) => details.removeAttribute("open")), { once: true });
});

for (const table of document.querySelectorAll("table")) {
  if (table.classList.contains("sortable")) makeSortable(table);
}
document.body.classList.add("has-script");
update();
reveal();
