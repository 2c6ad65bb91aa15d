// Brings a page to life: its panels, the tooltips of its charts, and its tables and flame graphs.
/* global element, firstCells, FlameViewer, linkTables, PanelPicker, readFlameData, TableView */
"use strict";

const TOOLTIP_GAP_PIXELS = 14;
const REACH_PIXELS = 24;
const LARGEST_CHART_SCALE = 1.25;
const SMALLEST_CHART_SCALE = 0.65;

const flameData = readFlameData();
const tooltip = element("div", { class: "tooltip", role: "status", hidden: "" });

/** @type {WeakSet<Element>} */
const enhanced = new WeakSet();

/**
 * @param {Element | null | undefined} mark
 * @param {number} x
 * @param {number} y
 */
function showTooltip(mark, x, y) {
  tooltip.hidden = !mark;
  if (!mark) return;
  tooltip.textContent = mark.getAttribute("aria-label");
  const farthest = document.documentElement.clientWidth - tooltip.offsetWidth;
  const above = y - tooltip.offsetHeight - TOOLTIP_GAP_PIXELS;
  tooltip.style.left = `${Math.max(0, Math.min(x + TOOLTIP_GAP_PIXELS, farthest))}px`;
  tooltip.style.top = `${above > 0 ? above : y + TOOLTIP_GAP_PIXELS}px`;
}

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
  return marks[distances.indexOf(Math.min(REACH_PIXELS, ...distances))];
}

/**
 * Charts are drawn for paper, so they may grow. One that would shrink past reading scrolls instead.
 * @param {HTMLElement} figure
 */
function sizeChart(figure) {
  const svg = figure.querySelector("svg");
  if (!svg) return;
  const { width } = svg.viewBox.baseVal;
  svg.style.width = `${width * LARGEST_CHART_SCALE}px`;
  svg.style.minWidth = `${width * SMALLEST_CHART_SCALE}px`;
}

/**
 * Shows each mark's <title> at once, on hover, on touch, and with the arrow keys.
 * @param {HTMLElement} figure
 */
function enhanceChart(figure) {
  sizeChart(figure);
  /** @type {Element[]} */
  const marks = [];
  for (const title of figure.querySelectorAll("svg * > title")) {
    const mark = /** @type {Element} */ (title.parentElement);
    mark.setAttribute("aria-label", title.textContent ?? "");
    mark.classList.add("mark");
    marks.push(mark);
    title.remove();
  }
  const point = (/** @type {PointerEvent} */ { target, clientX, clientY }) =>
    showTooltip(
      /** @type {Element} */ (target).closest(".mark") ?? nearestMark(marks, clientX, clientY),
      clientX,
      clientY
    );
  figure.addEventListener("pointermove", point);
  figure.addEventListener("pointerdown", point);
  for (const type of ["mouseleave", "blur"])
    figure.addEventListener(type, () => showTooltip(null, 0, 0));

  let current = -1;
  figure.tabIndex = 0;
  figure.setAttribute("aria-label", "Chart. The left and right arrows read its values.");
  figure.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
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
 * Each name in a panel's table of symbols finds that function in the panel's flame graph.
 * @param {HTMLElement} host
 * @param {FlameViewer} viewer
 */
function linkSymbols(host, viewer) {
  const panel = host.closest("[data-panel]") ?? host;
  for (const cell of [...firstCells(panel, "symbol"), ...firstCells(panel, "function")]) {
    const name = cell.textContent ?? "";
    const link = element("a", { href: "#", title: "Find it in the flame graph" }, name);
    link.addEventListener("click", (event) => {
      event.preventDefault();
      viewer.findName(name);
      host.scrollIntoView();
    });
    cell.replaceChildren(link);
  }
}

/**
 * A page may hold thousands of panels, so each part is set up only when it first shows.
 * @param {Element} root
 */
function enhanceVisible(root) {
  for (const part of root.querySelectorAll("table, figure, [data-flame]")) {
    if (!(part instanceof HTMLElement) || enhanced.has(part) || part.closest("[hidden]")) continue;
    enhanced.add(part);
    const flame = flameData.flames[Number(part.dataset.flame)];
    if (part instanceof HTMLTableElement) new TableView(part);
    else if (flame) linkSymbols(part, new FlameViewer(part, flame, flameData.texts));
    else enhanceChart(part);
  }
}

document.body.append(tooltip);
const pickers = [...document.querySelectorAll("div.panels")].map(
  (group) => new PanelPicker(/** @type {HTMLElement} */ (group), enhanceVisible)
);
linkTables(pickers);
enhanceVisible(document.body);
document.body.classList.add("ready");

const followAddress = () => pickers.forEach((picker) => picker.follow(location.hash));
addEventListener("hashchange", followAddress);
followAddress();
