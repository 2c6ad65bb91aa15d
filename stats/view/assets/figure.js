// What every chart on a page can do: show its values, and be saved.
/* global address, button, drawPlot, drawSheets, element, jobFilter, saveFile, SVG_NAMESPACE */
/* exported drawChartsForPaper, enhanceDrawnChart, followFilter, makeFigure,
   removeChartsForPaper */
"use strict";

const TOOLTIP_GAP_PIXELS = 14;
const REACH_PIXELS = 24;
const LARGEST_CHART_SCALE = 1.25;
const SMALLEST_CHART_SCALE = 0.65;
const FIGURE_PADDING_PIXELS = 20;
const MOST_CHANGES_AT_FIRST = 24;
const TALLEST_PRINTED_PIXELS = 700;

/** @type {WeakMap<Element, Plot>} What the figures with many categories show. */
const longPlots = new WeakMap();

const tooltip = element("div", { class: "tooltip", role: "status", hidden: "" });
document.body.append(tooltip);

/** @param {Element | null | undefined} mark */
function showTooltip(mark, x = 0, y = 0) {
  tooltip.hidden = !mark;
  if (!mark) return;
  tooltip.textContent = mark.getAttribute("aria-label");
  const farthest = document.documentElement.clientWidth - tooltip.offsetWidth;
  const above = y - tooltip.offsetHeight - TOOLTIP_GAP_PIXELS;
  tooltip.style.left = `${Math.max(0, Math.min(x + TOOLTIP_GAP_PIXELS, farthest))}px`;
  tooltip.style.top = `${above > 0 ? above : y + TOOLTIP_GAP_PIXELS}px`;
}

// A finger never leaves a chart as a mouse does, so whatever it does next puts the tooltip away.
let isTouching = false;
for (const type of ["pointerdown", "pointermove"]) {
  addEventListener(type, (event) => {
    isTouching = /** @type {PointerEvent} */ (event).pointerType === "touch";
    if (type === "pointerdown") showTooltip(null);
  }, true);
}
for (const type of ["pointercancel", "wheel"])
  addEventListener(type, () => showTooltip(null), true);
addEventListener("scroll", () => isTouching && showTooltip(null), true);

/**
 * The points of a line are too small to hit, so coming close will do.
 * @param {Element[]} marks
 * @param {number} x
 * @param {number} y
 */
function nearestMark(marks, x, y) {
  const distances = marks.map((mark) => {
    const box = mark.getBoundingClientRect();
    return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
  });
  return marks[distances.indexOf(distances.reduce((a, b) => Math.min(a, b), REACH_PIXELS))];
}

/** @param {SVGSVGElement} svg It becomes a file of its own, in black on white. */
function saveChart(svg) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  copy.removeAttribute("style");
  copy.setAttribute("color", "#000000");
  for (const mark of copy.querySelectorAll(".mark")) {
    const title = mark.appendChild(document.createElementNS(SVG_NAMESPACE, "title"));
    title.textContent = mark.getAttribute("aria-label");
  }
  const paper = document.createElementNS(SVG_NAMESPACE, "rect");
  for (const [name, value] of [["width", "100%"], ["height", "100%"], ["fill", "#ffffff"]])
    paper.setAttribute(name, value);
  copy.prepend(paper);
  const name = svg.getAttribute("aria-label") || "chart";
  saveFile(`${name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(copy));
}

/**
 * Shows each mark's values at once: on hover, on touch, and with the arrow keys.
 * @param {HTMLElement} figure
 * @param {SVGSVGElement} svg
 */
function enhanceFigure(figure, svg) {
  const marks = [...svg.querySelectorAll(".mark")];
  const point = (/** @type {PointerEvent} */ { target, clientX, clientY }) =>
    showTooltip(
      /** @type {Element} */ (target).closest(".mark") ?? nearestMark(marks, clientX, clientY),
      clientX,
      clientY
    );
  figure.addEventListener("pointermove", point);
  figure.addEventListener("pointerdown", point);
  for (const type of ["mouseleave", "blur"]) figure.addEventListener(type, () => showTooltip(null));
  figure.append(element("figcaption", {}, button("Save SVG", () => saveChart(svg))));

  let current = -1;
  figure.tabIndex = 0;
  figure.setAttribute("aria-label", "Chart. The left and right arrows read its values.");
  figure.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Escape") showTooltip(null);
    if (!step || event.altKey || marks.length === 0) return;
    event.preventDefault();
    marks[current]?.classList.remove("current");
    current = Math.max(0, Math.min(current + step, marks.length - 1));
    const mark = marks[current];
    mark.classList.add("current");
    mark.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { right, top } = mark.getBoundingClientRect();
    showTooltip(mark, right, top);
  });
}

/**
 * For a chart that the program drew. Those are made for paper, so they may grow. One that would
 * shrink past reading scrolls instead.
 * @param {HTMLElement} figure
 */
function enhanceDrawnChart(figure) {
  const svg = figure.querySelector("svg");
  if (!svg) return;
  const { width } = svg.viewBox.baseVal;
  svg.style.width = `${width * LARGEST_CHART_SCALE}px`;
  svg.style.minWidth = `${width * SMALLEST_CHART_SCALE}px`;
  for (const title of svg.querySelectorAll("svg * > title")) {
    const mark = /** @type {Element} */ (title.parentElement);
    mark.setAttribute("aria-label", title.textContent ?? "");
    mark.classList.add("mark");
    title.remove();
  }
  enhanceFigure(figure, svg);
}

/**
 * Of more than `most` categories, it draws those at both ends until it is asked for all, so that
 * large gains can't hide a loss.
 * @param {Plot} plot
 * @param {{width: number, most: number, key: string}} options `key` is its choice in the address
 */
function makeFigure(plot, { width, most, key }) {
  const { categories } = plot;
  const half = Math.floor(most / 2);
  const isCut = categories.length > most && !address.choices.has(key);
  const gap = { label: `${categories.length - 2 * half} more`, points: [] };
  const shown =
    isCut ? [...categories.slice(0, half), gap, ...categories.slice(-half)] : categories;
  const svg = drawPlot({ ...plot, categories: shown }, width - FIGURE_PADDING_PIXELS);
  const figure = element("figure", { class: "live" }, svg);
  figure.classList.toggle("tall", Number(svg.getAttribute("height")) > innerHeight);
  if (Number(svg.getAttribute("height")) > TALLEST_PRINTED_PIXELS)
    longPlots.set(figure, { ...plot, categories: shown });
  showTooltip(null);
  enhanceFigure(figure, svg);
  if (isCut) {
    const showAll = () => address.change({ [key]: "1" });
    figure.lastElementChild?.prepend(button(`Show all ${categories.length}`, showAll));
  }
  return figure;
}

/** A drawing can't break across pages, so a long one gets a copy in parts for paper. */
function drawChartsForPaper() {
  removeChartsForPaper();
  for (const figure of document.querySelectorAll("figure.live")) {
    const plot = longPlots.get(figure);
    if (!plot) continue;
    figure.prepend(element("div", { class: "sheets" }, ...drawSheets(plot)));
  }
}

function removeChartsForPaper() {
  for (const sheets of document.querySelectorAll(".sheets")) sheets.remove();
}

/**
 * Draws a chart of changes, as page_data.c writes it, for the jobs that the filter keeps.
 * @param {HTMLElement} host
 */
function followFilter(host) {
  /**
   * @typedef {[string, number | null, number | null, number, boolean, string]} Change
   *     Its label, its value, the ends of its interval, whether it is noise, and a remark.
   * @type {{title: string, unit: string, note: string, rows: Change[], summary?: Change}}
   */
  const { title, unit, note, rows, summary } = JSON.parse(host.firstChild?.textContent ?? "");
  const key = "changes.all";
  const width = host.clientWidth;
  address.watch(() => [jobFilter.words(), address.choices.has(key)], () => {
    const kept = rows.filter(([label]) => jobFilter.keepsName(label));
    if (kept.length > MOST_CHANGES_AT_FIRST) kept.sort((a, b) => (a[1] ?? 0) - (b[1] ?? 0));
    if (summary && kept.length === rows.length) kept.push(summary);
    const categories = kept.map(([label, value, low, high, isNoise, remark]) => {
      const interval = low === null ? undefined : [low, high];
      const hover = `${label}: ${value === null ? "no data" : `${value} ${unit}`}`
        + (interval ? ` [${low}, ${high}]` : "") + (remark && ` (${remark})`);
      return { label, points: [{ series: 0, value: value ?? NaN, interval, isNoise, hover }] };
    });
    const titles = { valueTitle: `${title} (${unit})`, categoryTitle: "", seriesTitle: "" };
    const notes = [note, ...(kept.some((row) => row[4]) ? ["A hollow dot is inconclusive."] : [])];
    const plot = { kind: "dot", ...titles, series: [""], categories, reference: 0, notes };
    const most = MOST_CHANGES_AT_FIRST + 2;
    host.replaceChildren(makeFigure(plot, { width, most, key }));
  });
}
