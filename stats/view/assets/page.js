// Brings a page to life, and gets it ready for paper.
/* global address, drawChartsForPaper, element, enhanceDrawnChart, Explorer, FlameViewer,
   followFilter, jobFilter, PanelPicker, pickers, readFlameData, readTable, removeChartsForPaper,
   TableView */
"use strict";

const MOST_PRINTED_PANELS = 50;
const PARTS = ":is(.table, figure):not(.live), [data-flame], .explorer, .changes";

const flameData = readFlameData();

/** @type {WeakSet<Element>} */
const enhanced = new WeakSet();
/** @type {WeakMap<Element, FlameViewer>} */
const viewers = new WeakMap();
/** @type {TableView[]} */
const tables = [];

/**
 * A click on a function's name finds it in the flame graph of the same panel.
 * @param {HTMLElement} holder
 */
function symbolFinder(holder) {
  const host = holder.closest("[data-panel]")?.querySelector("[data-flame]");
  if (!host) return null;
  return (/** @type {string} */ name) => {
    viewers.get(host)?.findName(name);
    viewers.get(host)?.canvas.focus({ preventScroll: true });
    host.scrollIntoView();
  };
}

/**
 * The tables at one place in a section's panels share a name, and so their order and filter.
 * @param {HTMLElement} holder
 */
function tableKey(holder) {
  const parent = /** @type {HTMLElement} */ (holder.parentElement);
  const number = [...parent.querySelectorAll(":scope > .table")].indexOf(holder) + 1;
  return `${holder.closest("section")?.id}${parent.matches("[data-panel]") ? "-" : ""}${number}`;
}

/** @param {HTMLElement} holder */
function enhanceTable(holder) {
  const view = new TableView(holder, tableKey(holder), symbolFinder(holder));
  view.data = readTable(/** @type {HTMLTableElement} */ (holder.firstElementChild));
  tables.push(view);
  address.watch(() => view.choices(), () => view.draw());
}

/** @param {HTMLElement} part */
function enhance(part) {
  const flame = flameData.flames[Number(part.dataset.flame)];
  if (flame) viewers.set(part, new FlameViewer(part, flame, flameData.texts));
  else if (part.matches(".table")) enhanceTable(part);
  else if (part.matches(".explorer")) tables.push(new Explorer(part).table);
  else if (part.matches(".changes")) followFilter(part);
  else enhanceDrawnChart(part);
}

/**
 * A page may hold thousands of panels, so each part is set up only when it first shows.
 * @param {Element} root
 */
function enhanceVisible(root) {
  const parts = root.querySelectorAll(PARTS);
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (parts)) {
    if (enhanced.has(part) || part.closest("[hidden]")) continue;
    enhanced.add(part);
    enhance(part);
  }
}

/** @param {string} id The keyboard's focus goes where the eye does. */
function arriveAt(id) {
  const section = id ? document.getElementById(id) : null;
  const heading = section?.querySelector("h2");
  if (!section || !heading) return;
  heading.tabIndex = -1;
  const picker = pickers.find((each) => each.section === id && address.panel(id) !== null);
  (picker?.control ?? heading).focus({ preventScroll: true });
  section.scrollIntoView();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const href = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
  if (!href?.startsWith("#") || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  address.visit(href);
}

/** Paper gets every row, and every panel that the filter leaves, unless those are very many. */
function prepareForPaper() {
  for (const picker of pickers) {
    const isWhole = picker.names.length <= MOST_PRINTED_PANELS;
    picker.group.dataset.printed = isWhole
      ? ""
      : `One of ${picker.names.length}. With a filter, up to ${MOST_PRINTED_PANELS} are printed.`;
    for (const name of isWhole ? picker.names : [])
      picker.panels.get(name)?.removeAttribute("hidden");
    enhanceVisible(picker.group);
  }
  for (const table of tables) table.drawForPaper();
  drawChartsForPaper();
}

function returnFromPaper() {
  removeChartsForPaper();
  for (const picker of pickers) picker.show();
  for (const table of tables) table.draw();
}

if (jobFilter.jobs.length > 1) {
  const note = element("p", { class: "dim when-filtered" }, "The filter is on for every chart and "
    + "table of jobs. Counts of verdicts, and their geometric means, are still of all jobs.");
  const first = document.querySelector("section");
  document.documentElement.classList.add("has-filter");
  first?.before(jobFilter.makeBar(), ...(first.id === "verdicts" ? [note] : []));
}
for (const group of document.querySelectorAll("div.panels"))
  pickers.push(new PanelPicker(/** @type {HTMLElement} */ (group), enhanceVisible));
for (const picker of pickers) picker.start();
enhanceVisible(document.body);
document.body.classList.add("ready");

address.onArrive = arriveAt;
arriveAt(address.section);
addEventListener("click", followLink);
addEventListener("beforeprint", prepareForPaper);
addEventListener("afterprint", returnFromPaper);
