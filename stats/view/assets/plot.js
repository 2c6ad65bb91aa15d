// Draws the charts that change while a page is read, in the look of those that the program draws.
/* global pageData */
/* exported drawPlot, drawSheets, SVG_NAMESPACE */
"use strict";

/**
 * @typedef {object} Point
 * @property {number} series
 * @property {number} value NaN if it is missing
 * @property {number[]} [interval] its two ends
 * @property {boolean} [isNoise]
 * @property {string} hover
 *
 * @typedef {{label: string, points: Point[]}} Category
 *
 * @typedef {object} Plot
 * @property {string} kind bar, stacked, line or dot
 * @property {string} valueTitle
 * @property {string} categoryTitle
 * @property {string} seriesTitle
 * @property {string[]} series a lone one without a name has no legend
 * @property {number[]} [fills] each series' place in the palette, if that isn't its own
 * @property {Category[]} categories
 * @property {number | null} reference
 * @property {string[]} notes
 */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const PLOT_FONT = "Helvetica, Arial, sans-serif";
const PLOT_TEXT = 12;
const PLOT_LINE = 17;
const PLOT_GAP = 6;
const PLOT_HEIGHT = 260;
const WIDEST_SLOT = 150;
const WIDEST_BAR = 56;
const MOST_MARKED_POINTS = 60;
const MOST_LEGEND_ENTRIES = 40;
const MOST_NAME_PARTS = 24;
const LONG_FROM = 0.75; // of a label's room
const SHEET = { width: 680, height: 720 }; // what A4 and Letter both leave for a chart's bars
const DASHES = ["none", "7 4", "1 3.5", "8 4 1 4"];

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
ruler.font = `${PLOT_TEXT}px ${PLOT_FONT}`;

/** @type {Map<string, number>} Measuring is slow, and the same labels come again and again. */
const textWidths = new Map();

/** @param {string[]} texts */
function widestText(texts) {
  return texts.reduce((widest, text) => {
    const width = textWidths.get(text) ?? ruler.measureText(text).width;
    textWidths.set(text, width);
    return Math.max(widest, width);
  }, 0);
}

/** @param {string[]} words Each without the start that all share, but never inside a number. */
function withoutStem(words) {
  let stem = words[0];
  while (words.some((word) => !word.startsWith(stem) || word === stem) && stem)
    stem = stem.slice(0, -1);
  const { length } = stem.replace(/[\d.]+$|\p{Cs}$/u, "");
  return words.map((word) => word.slice(length));
}

/**
 * As in short_names.c, names give up the parts that all share, the parts that the rest imply, and
 * the letters that a part doesn't need. They stop once they fit, and stay distinct.
 * @param {string[]} names
 * @param {number} room
 */
function shortenTogether(names, room) {
  // Words are at the even places, with their separators between. A word that was dropped is null.
  /** @type {(string | null)[][]} */
  let parts = names.map((name) => name.split(/([ _\-:/,=]+|\.(?!\d))/));
  const join = (/** @type {(string | null)[]} */ name) =>
    name.map((part) => part ?? "\0").join("").replace(/[ _\-:/,=.\0]*\0[ _\-:/,=.]*/g, "…");
  const width = parts.reduce((most, { length }) => Math.max(most, length), 0);
  const columns = [...Array(Math.min(width, 2 * MOST_NAME_PARTS)).keys()]
    .filter((column) => column % 2 === 0).reverse();
  const isShared = (/** @type {number} */ at) => parts.every((name) => name[at] === parts[0][at]);
  const cut = (/** @type {number} */ length) => (/** @type {string[]} */ words) =>
    words.map((word) => (/^\d/.test(word) ? word : [...word].slice(0, length).join("")));
  const drop = (/** @type {string[]} */ words) => words.map(() => null);
  /** @type {[number[], (words: string[]) => (string | null)[]][]} */
  const steps = [
    [columns.filter(isShared), drop], [columns, drop], [columns, withoutStem],
    [columns, cut(6)], [columns, cut(3)], [columns, cut(2)], [columns, cut(1)],
  ];
  let shown = names;
  for (const [places, change] of steps) {
    for (const at of places) {
      if (shown.every((name) => widestText([name]) <= room)) return shown;
      const changed = parts.map((name) => [...name]);
      const having = changed.filter((name) => name[at]);
      if (having.length === 0) continue;
      change(having.map((name) => name[at] ?? "")).forEach((word, i) => (having[i][at] = word));
      const joined = changed.map(join);
      if (new Set(joined).size === names.length) [parts, shown] = [changed, joined];
    }
  }
  return shown;
}

/**
 * Long labels are shortened together, and those that still don't fit give up their middles.
 * @param {string[]} labels
 * @param {number} room
 */
function fitLabels(labels, room) {
  if (widestText(labels) <= room) return labels;
  const long = [...new Set(labels.filter((label) => widestText([label]) > LONG_FROM * room))];
  const short = long.length > 1 ? shortenTogether(long, room) : long;
  const shortened = new Map(long.map((label, index) => [label, short[index]]));
  return labels.map((whole) => {
    const label = shortened.get(whole) ?? whole;
    const letters = [...label];
    const half = Math.max(Math.floor((letters.length * room) / widestText([label]) / 2) - 1, 1);
    if (widestText([label]) <= room) return label;
    return `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
  });
}

/**
 * @param {number} value
 * @param {number} digits
 */
function briefNumber(value, digits) {
  const size = Math.abs(value);
  if (size >= 1e18 || (size > 0 && size < 1e-6)) return value.toExponential(2);
  const thousands = size >= 1e5 ? Math.floor(Math.log10(size) / 3) : 0;
  const shown = Number((value / 1000 ** thousands).toPrecision(digits));
  return String(shown).replace("-", "−") + ["", "k", "M", "G", "T", "P"][thousands];
}

/**
 * Round values that span all that the plot draws.
 * @param {Plot} plot
 * @param {number} steps
 */
function ticksOf(plot, steps) {
  const stackEnd = (/** @type {Point[]} */ points, /** @type {number} */ sign) =>
    sign * points.reduce((sum, { value }) => sum + (Math.max(sign * value, 0) || 0), 0);
  const values = plot.categories
    .flatMap(({ points }) =>
      plot.kind === "stacked"
        ? [stackEnd(points, 1), stackEnd(points, -1)]
        : points.flatMap((point) => [point.value, ...(point.interval ?? [])])
    )
    .concat(plot.reference ?? NaN)
    .filter(Number.isFinite);
  let low = values.reduce((a, b) => Math.min(a, b), Infinity);
  let high = values.reduce((a, b) => Math.max(a, b), -Infinity);
  if (plot.kind !== "line" || !(low > high / 2 && high > low * (1 + 1e-9)))
    [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  if (low === high) high = low + 1;

  const least = (high - low) / Math.max(steps, 2);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((leading) => leading * power >= least * (1 - 1e-9)) ?? 10);
  const first = Math.floor(low / step + 1e-9);
  const length = Math.ceil(high / step - 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** One chart while it is drawn. "Along" goes by categories, and "up" by values. */
class PlotDrawing {
  /**
   * @param {Plot} plot
   * @param {number} room
   * @param {number} [sheet] draws only the categories of that sheet of paper, on the scale of all
   */
  constructor(plot, room, sheet) {
    this.plot = plot;
    this.svg = document.createElementNS(SVG_NAMESPACE, "svg");
    this.labels = plot.categories.map(({ label }) => label);
    this.lanes = plot.categories.reduce(
      (most, { points }) => Math.max(most, plot.kind === "bar" ? points.length : 1), 1
    );
    if (this.lanes > 1) this.lanes = plot.series.length;
    const count = Math.max(this.labels.length, 1);
    const slot = Math.max(widestText(this.labels) + PLOT_GAP, 6 * this.lanes);
    this.goesAcross = plot.kind === "dot" || (plot.kind !== "line" && count * slot > room - 70);
    const natural = 90 + count * Math.max(slot, Math.min(WIDEST_SLOT, 30 + 30 * this.lanes));
    this.width = this.goesAcross ? Math.min(room, 1000) : Math.min(room, Math.max(natural, 380));

    const top = this.drawLegend() + 2 * PLOT_GAP;
    this.ticks = ticksOf(plot, this.goesAcross ? this.width / 140 : 6);
    this.tickLabels = this.ticks.map((tick) => briefNumber(tick, 10));
    if (this.goesAcross) this.labels = fitLabels(this.labels, 0.55 * this.width);
    const left = this.goesAcross
      ? widestText(this.labels) + 2 * PLOT_GAP
      : widestText(this.tickLabels) + PLOT_LINE + 2 * PLOT_GAP;
    const pitch = Math.max(PLOT_LINE, 6 + 8 * this.lanes);
    const fitting = this.goesAcross ? Math.max(Math.floor(SHEET.height / pitch), 1) : count;
    this.sheetCount = Math.ceil(count / fitting);
    if (sheet !== undefined) {
      const range = [sheet * fitting, (sheet + 1) * fitting];
      this.plot = { ...plot, categories: plot.categories.slice(...range) };
      this.labels = this.labels.slice(...range);
    }
    const height = this.goesAcross ? Math.max(this.labels.length, 1) * pitch : PLOT_HEIGHT;
    const right = this.width - (this.goesAcross ? 56 : PLOT_GAP);
    const start = top + (this.goesAcross ? 2 * PLOT_LINE : 0);
    this.box = { left, top: start, right, bottom: start + height };
    this.slot = this.goesAcross ? pitch : (right - left) / count;
  }

  /**
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   */
  add(tag, attributes) {
    const made = document.createElementNS(SVG_NAMESPACE, tag);
    for (const [name, value] of Object.entries(attributes))
      made.setAttribute(name, typeof value === "number" ? value.toFixed(2) : value);
    return this.svg.appendChild(made);
  }

  /**
   * @param {string} text
   * @param {string} role
   * @param {number[]} middle
   */
  write(text, role, [x, y], anchor = "middle") {
    const made = this.add("text", { class: role, x, y: y + PLOT_TEXT / 3, "text-anchor": anchor });
    made.textContent = text;
    return made;
  }

  /** @param {number} series */
  colour(series) {
    const colours = ["line", "dot"].includes(this.plot.kind) ? pageData.strokes : pageData.fills;
    return colours[(this.plot.fills?.[series] ?? series) % colours.length];
  }

  /** @param {number} series */
  lineLook(series) {
    const dashes = DASHES[series % DASHES.length];
    return { stroke: this.colour(series), "stroke-width": "1.7", "stroke-dasharray": dashes };
  }

  /** Returns its height. */
  drawLegend() {
    const { series, seriesTitle } = this.plot;
    if (series.length < 2 && !series[0]) return 0;
    const hasLines = this.plot.kind === "line";
    const most = hasLines ? pageData.strokes.length * DASHES.length : MOST_LEGEND_ENTRIES;
    if (series.length > most) {
      this.write(`${series.length} series; hover for their names`, "key", [0, PLOT_GAP], "start");
      return PLOT_LINE;
    }
    let [x, y] = [seriesTitle ? widestText([seriesTitle]) + 2 * PLOT_GAP : 0, PLOT_LINE / 2];
    this.write(seriesTitle, "key-title", [0, y], "start");
    const sample = hasLines ? 26 : 11;
    fitLabels(series, this.width - sample - 29).forEach((name, index) => {
      const width = widestText([name]) + sample + 17;
      if (x + width > this.width) [x, y] = [0, y + PLOT_LINE];
      if (hasLines) this.stroke("sample", [[x, y], [x + sample, y]], this.lineLook(index));
      else this.add("rect", { x, y: y - 5, width: sample, height: 11, fill: this.colour(index) });
      this.write(name, "key", [x + sample + 4, y], "start");
      x += width;
    });
    return y + PLOT_LINE / 2;
  }

  /**
   * The pixel of a value, `along` the categories' axis in slots.
   * @param {number} along
   * @param {number} value
   */
  at(along, value) {
    const { left, top, right, bottom } = this.box;
    const part = (value - this.ticks[0]) / (this.ticks[this.ticks.length - 1] - this.ticks[0]);
    return this.goesAcross
      ? [left + part * (right - left), top + along * this.slot]
      : [left + along * this.slot, bottom - part * (bottom - top)];
  }

  /**
   * @param {string} role
   * @param {number[][]} corners
   * @param {Record<string, string>} look
   */
  stroke(role, corners, look = {}) {
    const d = `M${corners.map((corner) => corner.map((it) => it.toFixed(2))).join("L")}`;
    const plain = { fill: "none", stroke: "currentColor", "pointer-events": "none" };
    this.add("path", { class: role, d, ...plain, ...look });
  }

  /**
   * @param {string} role
   * @param {number} value
   * @param {Record<string, string>} look
   */
  drawLevel(role, value, look) {
    this.stroke(role, [this.at(0, value), this.at(Math.max(this.labels.length, 1), value)], look);
  }

  /** Returns the y below them. */
  drawAxes() {
    const { left, top, right, bottom } = this.box;
    const { valueTitle, categoryTitle } = this.plot;
    this.ticks.forEach((tick, index) => {
      const [x, y] = this.at(0, tick);
      this.drawLevel("grid", tick, { "stroke-opacity": tick ? "0.14" : "0.8" });
      if (this.goesAcross) this.write(this.tickLabels[index], "tick", [x, top - PLOT_LINE / 2]);
      else this.write(this.tickLabels[index], "tick", [left - PLOT_GAP, y], "end");
    });
    const stride = Math.ceil((widestText(this.labels) + PLOT_GAP) / this.slot);
    this.labels.forEach((label, index) => {
      const [x, y] = this.at(index + 0.5, 0);
      if (this.goesAcross) this.write(label, "category", [left - PLOT_GAP, y], "end");
      else if (index % stride === 0) this.write(label, "category", [x, bottom + PLOT_TEXT]);
    });
    if (this.goesAcross) {
      const [title] = fitLabels([valueTitle], this.width);
      const x = Math.min((left + right) / 2, this.width - widestText([title]) / 2);
      this.write(title, "value-title", [x, top - 1.5 * PLOT_LINE]);
      return bottom + PLOT_GAP;
    }
    const middle = [PLOT_LINE / 2, (top + bottom) / 2];
    this.write(fitLabels([valueTitle], PLOT_HEIGHT + PLOT_LINE)[0], "value-title", middle)
      .setAttribute("transform", `rotate(-90 ${middle.join(" ")})`);
    this.write(categoryTitle, "category-title", [(left + right) / 2, bottom + 2 * PLOT_LINE]);
    return bottom + (categoryTitle ? 2.5 : 1.5) * PLOT_LINE;
  }

  /**
   * @param {Point} point
   * @param {number} along of its middle
   * @param {number} from the value that a bar starts at
   */
  drawPoint(point, along, from) {
    const { kind, categories } = this.plot;
    const hover = { "aria-label": point.hover };
    const fill = this.colour(point.series);
    if (!Number.isFinite(point.value)) {
      const [x, y] = this.at(along, Math.max(from, this.ticks[0]));
      const middle = this.goesAcross ? [x + PLOT_GAP, y] : [x, y - PLOT_GAP];
      this.write("×", "mark missing", middle).setAttribute("aria-label", point.hover);
      return;
    }
    if (kind === "bar" || kind === "stacked") {
      const half = Math.min(0.8 / this.lanes, WIDEST_BAR / this.slot) / 2;
      const [[x1, y1], [x2, y2]] =
        [this.at(along - half, from), this.at(along + half, from + point.value)];
      const [width, height] = [Math.abs(x2 - x1) || 0.5, Math.abs(y2 - y1) || 0.5];
      const corner = { x: Math.min(x1, x2), y: Math.min(y1, y2) };
      const outline = { stroke: "currentColor", "stroke-width": "0.3" };
      this.add("rect", { class: "mark bar", ...corner, width, height, fill, ...outline, ...hover });
    } else {
      const [cx, cy] = this.at(along, point.value);
      const r = kind === "line" && categories.length > MOST_MARKED_POINTS ? 1 : 3.5;
      const look = { fill, stroke: fill, "fill-opacity": point.isNoise ? "0" : "1" };
      this.add("circle", { class: "mark point", cx, cy, r, ...look, ...hover });
    }
    if (point.interval && kind !== "stacked")
      this.stroke("interval", point.interval.map((end) => this.at(along, end)));
  }

  /**
   * @param {Category} category
   * @param {number} index
   */
  drawCategory({ points }, index) {
    const ends = [0, 0]; // of a stack's negative parts, and of its positive ones
    const pitch = Math.min(0.8 / this.lanes, WIDEST_BAR / this.slot);
    for (const point of points) {
      const lane = this.lanes > 1 ? point.series - (this.lanes - 1) / 2 : 0;
      const side = Number(!(point.value < 0));
      if (this.plot.kind === "stacked" && point.value === 0) continue;
      this.drawPoint(point, index + 0.5 + lane * pitch, ends[side]);
      if (this.plot.kind === "stacked" && Number.isFinite(point.value)) ends[side] += point.value;
    }
    if (this.goesAcross && points.length === 1 && Number.isFinite(points[0].value)) {
      const place = [this.width, this.at(index + 0.5, 0)[1]];
      this.write(briefNumber(points[0].value, 3), "value", place, "end");
    }
  }

  /** A line breaks where a point is missing. */
  drawLines() {
    /** @type {Map<number, number[][]>} */
    let runs = new Map();
    [...this.plot.categories, { points: [] }].forEach(({ points }, index) => {
      const next = new Map();
      for (const { series, value } of points.filter((point) => Number.isFinite(point.value))) {
        const corners = runs.get(series) ?? [];
        corners.push(this.at(index + 0.5, value));
        next.set(series, corners);
      }
      for (const [series, corners] of runs)
        if (!next.has(series)) this.stroke("curve", corners, this.lineLook(series));
      runs = next;
    });
  }

  finish() {
    const { plot, svg, width } = this;
    let height = this.drawAxes();
    if (plot.kind === "line") this.drawLines();
    plot.categories.forEach((category, index) => this.drawCategory(category, index));
    if (plot.reference !== null)
      this.drawLevel("reference", plot.reference, { "stroke-dasharray": "5 3" });
    for (const sentence of plot.notes) {
      this.write(fitLabels([sentence], width)[0], "note", [0, height + PLOT_LINE / 2], "start");
      height += PLOT_LINE;
    }
    const attributes = {
      class: "chart", width, height, viewBox: `0 0 ${width} ${height}`, fill: "currentColor",
      "font-family": PLOT_FONT, "font-size": PLOT_TEXT, role: "img", "aria-label": plot.valueTitle,
    };
    for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, String(value));
    return svg;
  }
}

/**
 * Bars stand if all their labels fit under them, and otherwise lie beside their labels.
 * @param {Plot} plot
 * @param {number} room the width that it may take
 */
function drawPlot(plot, room) {
  return new PlotDrawing(plot, Math.max(room, 280)).finish();
}

/** @param {Plot} plot It comes in as many charts as it needs sheets of paper. */
function drawSheets(plot) {
  const { sheetCount: length } = new PlotDrawing(plot, SHEET.width);
  return Array.from({ length }, (_, sheet) => new PlotDrawing(plot, SHEET.width, sheet).finish());
}
