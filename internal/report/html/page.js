"use strict";

// Package advise judges every codec and writes every sentence. This script only does the arithmetic
// for the reader's numbers, and shows the text that goes with the outcome.

/**
 * The figures of a codec that could be recommended. cards.go describes these three types.
 * @typedef {object} Offer
 * @property {string} name
 * @property {string} named
 * @property {string} library
 * @property {string} codec
 * @property {string} compressor
 * @property {number} encode
 * @property {number} decode
 * @property {number[]} encodes
 * @property {number[]} decodes
 * @property {number} bytes
 * @property {boolean} rejected
 * @property {string[]} excusedBy
 * @property {string[]} lacks
 * @property {number} upheaval
 *
 * @typedef {{stores: number, offers: Offer[]}} Use
 *
 * @typedef {object} Figures
 * @property {string} baseline
 * @property {Record<string, string>} phrases
 * @property {number} tieMargin
 * @property {number} sizeMargin
 * @property {string} dropIn
 * @property {(number[] | null)[]} bounds
 * @property {Record<string, Use>} uses
 */

/**
 * An offer under the reader's numbers. moved is the bytes that are transferred for each write.
 * @typedef {Offer & {time: number, moved: number, cost: number, costs: number[]}} Costed
 */

/** @type {Figures} */
const figures = JSON.parse(document.querySelector("#figures")?.textContent ?? "{}");

/**
 * Returns a use's offers in order of cost, by the formula in package advise.
 * @param {Use} use
 * @param {number} megabytes a second
 * @param {number} reads
 * @returns {Costed[]}
 */
function rank(use, megabytes, reads) {
  const costed = use.offers.map((offer) => {
    const moved = (use.stores + reads) * offer.bytes;
    const transfer = (moved / megabytes) * 1e3;
    const time = offer.encode + reads * offer.decode;
    const costs = offer.encodes.map((encode, round) => encode + reads * offer.decodes[round] + transfer);
    return { ...offer, time, moved, cost: time + transfer, costs };
  });
  return costed.sort((a, b) => a.cost - b.cost);
}

/**
 * @param {Offer} offer
 * @param {string[]} required
 * @returns {boolean}
 */
function lacksAny(offer, required) {
  return required.some((trait) => offer.lacks.includes(trait));
}

/**
 * @param {Offer} offer
 * @param {string[]} required
 * @returns {boolean}
 */
function qualifies(offer, required) {
  const isExcused = required.some((trait) => offer.excusedBy.includes(trait));
  return (!offer.rejected || isExcused) && !lacksAny(offer, required);
}

/**
 * Reports whether the interval of the ratio of two costs reaches the margin for a tie.
 * @param {Costed} a
 * @param {Costed} b
 * @returns {boolean}
 */
function tie(a, b) {
  const ratios = a.costs.slice(0, b.costs.length).map((cost, round) => cost / b.costs[round]);
  const bounds = figures.bounds[ratios.length];
  ratios.sort((x, y) => x - y);
  return bounds !== null && ratios[bounds[0]] <= 1 + figures.tieMargin && ratios[bounds[1]] >= 1 / (1 + figures.tieMargin);
}

/**
 * Fills in one of the phrases.
 * @param {string} phrase
 * @param {Record<string, string | number>} [values]
 * @returns {string}
 */
function say(phrase, values = {}) {
  return figures.phrases[phrase].replace(/\{(\w+)\}/g, (_, name) => String(name === "baseline" ? figures.baseline : values[name]));
}

/**
 * @param {number} ratio
 * @param {string} less the phrase for a ratio below 1
 * @returns {string}
 */
function change(ratio, less) {
  const percent = Math.round(100 * Math.abs(ratio - 1));
  return say(percent === 0 ? `same ${less}` : ratio < 1 ? less : "more", { percent });
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
function paragraph(text) {
  return Object.assign(document.createElement("p"), { textContent: text });
}

/**
 * Returns a copy of some of the text that a card holds.
 * @param {Element} card
 * @param {string} name
 * @returns {Node}
 */
function part(card, name) {
  const template = [...card.querySelectorAll("template")].find((t) => t.dataset.part === name);
  return template?.content.cloneNode(true) ?? new DocumentFragment();
}

/**
 * @param {Costed} best
 * @param {Costed | undefined} baseline
 * @returns {Node[]}
 */
function gain(best, baseline) {
  if (best === baseline) return [];
  if (!baseline) return [paragraph(say("unknownGain"))];
  const total = change(best.cost / baseline.cost, "less");
  return [paragraph(say("gain", { total, time: change(best.time / baseline.time, "less"), bytes: change(best.bytes / baseline.bytes, "fewer") }))];
}

/**
 * @param {Element} card
 * @param {Costed[]} dropIns
 * @param {Costed | undefined} best
 * @param {Costed | undefined} baseline
 * @returns {Node[]}
 */
function dropIn(card, dropIns, best, baseline) {
  if (!dropIns.length) return [part(card, "no drop-in")];
  if (best && dropIns.includes(best)) return [paragraph(say("isDropIn")), part(card, `drop-in ${best.name}`)];
  const { name, cost } = dropIns[0];
  const phrase = !baseline ? "anyDropIn" : best === baseline || cost >= baseline.cost ? "slowerDropIn" : "dropIn";
  const total = baseline ? change(cost / baseline.cost, "less") : "";
  return [paragraph(say(phrase, { name, total })), part(card, `drop-in ${name}`), part(card, `caveats ${name}`)];
}

/**
 * @param {Costed} best
 * @param {Costed[]} field
 * @param {Costed[]} ranked
 * @returns {Node[]}
 */
function breakEven(best, field, ranked) {
  const plain = ranked.find((offer) => offer.codec === best.codec && !offer.compressor);
  const compressed = best.compressor ? [best] : field.filter((offer) => offer.codec === best.codec && offer.compressor);
  if (!plain || !compressed.length) return [];
  const { compressor, below } = compressed
    .map((z) => ({ compressor: z.compressor, below: plain.moved > z.moved ? (1e3 * (plain.moved - z.moved)) / Math.max(z.time - plain.time, 0) : 0 }))
    .reduce((a, b) => (b.below > a.below ? b : a));
  return [paragraph(say(below === 0 ? "neverPays" : below === Infinity ? "alwaysPays" : "pays", { compressor, bandwidth: Number(below.toPrecision(2)) }))];
}

/**
 * Selects the pick and the others that the advice names, and returns their text.
 * @param {Element} card
 * @param {Costed[]} ranked
 * @returns {{pick: string, content: Node[]}}
 */
function answer(card, ranked) {
  const field = ranked.filter((offer) => qualifies(offer, requirements()));
  const baseline = ranked.find((offer) => offer.name === figures.baseline);
  const dropIns = ranked.filter((offer) => offer !== baseline && qualifies(offer, [...requirements(), figures.dropIn]));
  if (!field.length) return { pick: "", content: [paragraph(say("nothing")), ...dropIn(card, dropIns, undefined, baseline)] };

  const tied = field.filter((offer, i) => i === 0 || tie(offer, field[0]));
  const best = tied.reduce((least, offer) => (offer.upheaval < least.upheaval ? offer : least));
  const others = tied.filter((offer) => offer !== best).map((offer) => offer.name);
  const runnerUp = field.find((offer) => !tied.some((named) => named.library === offer.library));
  const least = Math.min(...field.map((offer) => offer.bytes));
  const smallest = field.find((offer) => offer.bytes <= (1 + figures.sizeMargin) * least) ?? best;

  const content = [part(card, `headline ${best.name}`), ...gain(best, baseline)];
  if (others.length) content.push(paragraph(say("tie", { others: others.join(", ") })));
  content.push(...["caveats", "drawbacks", "next"].map((name) => part(card, `${name} ${best.name}`)), document.createElement("hr"));
  content.push(...dropIn(card, dropIns, best, baseline), ...breakEven(best, field, ranked), part(card, `memory ${smallest.name}`));
  if (runnerUp) content.push(paragraph(say("runnerUp", { name: runnerUp.named, total: change(runnerUp.cost / best.cost, "less") })));
  if (runnerUp && !figures.bounds[Math.min(runnerUp.costs.length, best.costs.length)]) content.push(paragraph(say("fewRounds")));
  const passedOver = ranked.find((offer) => offer.cost < best.cost && !field.includes(offer) && !lacksAny(offer, requirements()));
  if (passedOver) content.push(paragraph(say("passedOver", { name: passedOver.name })));
  return { pick: best.name, content };
}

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
 * Puts a card's list of codecs in order, and fills in their places and costs.
 * @param {Element} card
 * @param {Costed[]} ranked
 */
function showRanking(card, ranked) {
  const lines = [...card.querySelectorAll("tr")].slice(1);
  for (const line of lines) line.hidden = true;
  let place = 0;
  for (const offer of ranked) {
    const line = lines.find((l) => l.dataset.name === offer.name);
    if (!line) continue;
    const isRanked = qualifies(offer, requirements());
    line.hidden = lacksAny(offer, requirements());
    line.className = isRanked ? "" : "rejected";
    line.cells[0].textContent = isRanked ? String(++place) : "";
    line.cells[2].textContent = duration(offer.cost);
    line.parentElement?.append(line);
  }
}

/** @returns {string[]} */
function requirements() {
  return [...document.querySelectorAll("#requirements :checked")].map((box) => box.getAttribute("name") ?? "");
}

/**
 * Brings a card into step with the controls, and marks its pick in the chart that it is drawn from.
 * @param {HTMLElement} card
 */
function advise(card) {
  const [bandwidth, reads] = card.querySelectorAll("input");
  const faulty = [bandwidth, reads].filter((input) => !input.validity.valid);
  for (const input of [bandwidth, reads]) input.ariaInvalid = String(faulty.includes(input));
  const ranked = faulty.length ? [] : rank(figures.uses[card.dataset.use ?? ""], bandwidth.valueAsNumber, reads.valueAsNumber);
  const { pick, content } = faulty.length ? { pick: "", content: faulty.map((input) => part(card, input.name)) } : answer(card, ranked);
  card.querySelector(".answer")?.replaceChildren(...content);
  showRanking(card, ranked);
  for (const point of document.querySelectorAll(`#section-${card.dataset.section} .point`)) {
    if (point.getAttribute("data-name") === pick) point.classList.add("pick");
  }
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

/** Hides what lacks a required trait or the filter's text, and says where that leaves nothing. */
function filter() {
  const box = document.querySelector("#filter");
  const wanted = box instanceof HTMLInputElement ? box.value.trim().toLowerCase() : "";
  const required = requirements();
  for (const item of document.querySelectorAll("[data-lacks]")) {
    const lacks = item.getAttribute("data-lacks")?.split(" ") ?? [];
    const matches = item.getAttribute("data-row")?.toLowerCase().includes(wanted) ?? true;
    item.toggleAttribute("hidden", !matches || required.some((trait) => lacks.includes(trait)));
  }
  /** @param {ParentNode} within */
  const showsAny = (within) => within.querySelector(".filtered > tr:not([hidden])") !== null;
  for (const section of document.querySelectorAll(".section")) {
    section.querySelector(".unmatched")?.toggleAttribute("hidden", showsAny(section));
  }
  document.querySelector("#matches")?.toggleAttribute("hidden", showsAny(document));
}

function update() {
  for (const point of document.querySelectorAll(".point.pick")) point.classList.remove("pick");
  for (const card of document.querySelectorAll("section")) advise(card);
  filter();
}

/**
 * Copies the command beside a button.
 * @param {HTMLButtonElement} button
 */
function copy(button) {
  const command = button.previousElementSibling;
  if (!command) return;
  getSelection()?.selectAllChildren(command); // which is something, where the clipboard is refused
  navigator.clipboard?.writeText(command.textContent ?? "").then(() => (button.textContent = button.dataset.done ?? ""), () => {});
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
  if (event.target instanceof Element && event.target.closest("a")) setTimeout(reveal); // a second click changes no hash
  if (event.target instanceof HTMLButtonElement && event.target.matches(".copy")) copy(event.target);
});

addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll(".remark:not([open]), .section:not([open]), .section details:not([open])")];
  for (const details of closed) details.setAttribute("open", "");
  addEventListener("afterprint", () => closed.forEach((details) => details.removeAttribute("open")), { once: true });
});

for (const table of document.querySelectorAll("table")) {
  if (table.classList.contains("sortable")) makeSortable(table);
}
// The style sheet tells the reader of a table that is wider than its box.
const overflows = new ResizeObserver((entries) => {
  for (const { target } of entries) target.classList.toggle("overflows", target.scrollWidth > target.clientWidth + 1);
});
for (const box of document.querySelectorAll(".scroll")) overflows.observe(box);
document.body.classList.add("has-script");
update();
reveal();
