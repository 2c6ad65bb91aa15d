// The controls with which a reader reshapes a section's numbers, and what they show.
/* global address, button, checklist, element, jobFilter, makeFigure, MOST_PANELS, plotOfView,
   selectList, tableOfView, TableView, View */
/* exported Explorer */
"use strict";

const CHOICE_LABELS = {
  show: "Show",
  x: "X",
  series: "Series",
  baseline: "Baseline",
  summary: "Summary",
  repeats: "Repeats",
  kind: "Kind",
  chart: "Chart",
  order: "Order",
};
const MOST_GALLERY_ROWS = 12; // with more, one chart at a time has the whole width
const GALLERY_COLUMN_PIXELS = 390;
const GALLERY_GAP_PIXELS = 10;
const MOST_MARKS_AT_FIRST = 600;
const MOST_CATEGORIES_AT_FIRST = 150;

class Explorer {
  /** @param {HTMLElement} host It holds the data. */
  constructor(host) {
    /** @type {ExplorerData} */
    this.data = JSON.parse(host.firstElementChild?.textContent ?? "");
    const { key, datasets } = this.data;
    this.width = host.clientWidth; // asking on each change would lay the whole page out again
    this.lists = Object.entries(CHOICE_LABELS).map(([name, label]) => ({
      name,
      ...selectList(label, name, (value) => address.change({ [`${key}.${name}`]: value })),
    }));
    const options = datasets[0].measures.map(({ name }) => [name, name]);
    const noun = datasets[0].whole ? "Categories" : "Stats";
    this.stats = checklist(noun, options, (names) => address.change({ [`${key}.stat`]: names }));
    this.stats.control.hidden = options.length < 2;
    this.charts = element("div");
    this.notes = element("div", { "aria-live": "polite" });
    this.command = element("code");
    const copy = button("Copy", () => {
      getSelection()?.selectAllChildren(this.command);
      document.execCommand("copy");
    });
    const holder = element("div", { class: "table live" });
    const controls = [this.stats, ...this.lists].map(({ control }) => control);
    this.answer = element("div", {}, this.charts, holder);
    host.replaceChildren(
      element("div", { class: "toolbar choices" }, ...controls),
      this.notes,
      this.answer,
      element("div", { class: "command" }, this.command, copy)
    );
    this.table = new TableView(holder, `${key}.table`);
    this.table.followsJobs = false;

    const own = () => [...address.choices].filter(([name]) => name.replace(/\.\w+$/, "") === key);
    address.watch(() => [jobFilter.words(), own()], () => this.update());
    address.watch(() => [jobFilter.words(), own(), this.table.choices()], () => this.table.draw());
    addEventListener("resize", () => {
      if (this.width === host.clientWidth) return;
      this.width = host.clientWidth;
      this.update();
    });
  }

  /**
   * @param {View} view
   * @param {Results} results
   */
  drawCharts(view, results) {
    const isStack = view.kind === "stacked";
    const isGallery = !isStack && view.measures.length > 1 && view.measures.length <= MOST_PANELS
      && results.rows.length <= MOST_GALLERY_ROWS;
    const all = [...view.measures.keys()];
    const others = isGallery ? all.filter((column) => column !== view.chartColumn) : [];
    const charted = isStack ? [all] : [view.chartColumn, ...others].map((column) => [column]);
    const room = this.width + GALLERY_GAP_PIXELS;
    const across = isGallery ? Math.max(Math.floor(room / GALLERY_COLUMN_PIXELS), 1) : 1;
    const width = room / Math.min(across, charted.length) - GALLERY_GAP_PIXELS;
    const figures = charted.map((columns) => {
      const plot = plotOfView(view, results, columns);
      const each = plot.categories[0]?.points.length ?? 1;
      const fitting = Math.min(MOST_CATEGORIES_AT_FIRST, Math.ceil(MOST_MARKS_AT_FIRST / each));
      const most = view.kind === "line" ? Infinity : Math.max(fitting, 2);
      return makeFigure(plot, { width, most, key: `${this.data.key}.all` });
    });
    this.charts.className = "gallery";
    this.charts.style.setProperty("--across", String(Math.min(across, charted.length)));
    this.charts.replaceChildren(...figures);
    // Where every stat is drawn, choosing one only matters for the order.
    if ((isGallery || isStack) && !view.isSorted) view.options.chart = [];
  }

  /** @param {string[]} notes */
  showNotes(notes) {
    const list = element("p", { class: "warn" }, notes.slice(1).join("\n"));
    const summary = element("summary", {}, `and ${notes.length - 1} more`);
    this.notes.replaceChildren(
      ...notes.slice(0, 1).map((note) => element("p", { class: "warn" }, note)),
      ...(notes.length > 1 ? [element("details", {}, summary, list)] : [])
    );
  }

  update() {
    const view = new View(this.data);
    try {
      const results = view.results();
      this.drawCharts(view, results);
      this.table.data = tableOfView(view, results);
      this.showNotes([...results.notes]);
      this.answer.hidden = false;
    } catch (problem) {
      if (!(problem instanceof RangeError)) throw problem;
      this.showNotes([problem.message]);
      this.answer.hidden = true;
    }
    this.command.textContent = view.command();
    this.stats.show(view.ticked);
    for (const { name, show } of this.lists) show(view.options[name], view.chosen[name]);
  }
}
