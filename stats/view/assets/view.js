// What a reader has chosen in one explorer, the rows that follow, and the command for them.
/* global address, jobFilter, keyOn, partition, shape, sortRows, SUMMARIES */
/* exported exactText, MOST_PANELS, statusOf, View */
"use strict";

/**
 * What page_data.c writes.
 * @typedef {object} Measure
 * @property {string} name
 * @property {string} title
 * @property {string} unit for an axis' title; "" if the stat's title says it
 * @property {string} dimension its own unit; "" if that is unknown
 * @property {boolean} isShare
 * @property {number} fill its place in the palette, as a part of a stack
 * @property {string[]} asks the arguments of -s that give it
 *
 * @typedef {object} Dataset
 * @property {string} name
 * @property {string[]} command that of `stats` for these runs
 * @property {string[]} allWords the flags that choose all its measures; null if it has only some
 * @property {string} whole what the measures are parts of, if they are
 * @property {Measure[]} measures
 * @property {number[]} axes
 * @property {boolean} isGrouped by weights
 * @property {[number, string, string, string, number, string][]} rows each a job, a name unless it
 *     is the job's, a dump, a status, n, and the values with commas between
 *
 * @typedef {{key: string, start: Record<string, string>, datasets: Dataset[]}} ExplorerData
 *     `start` has the choices that the report's own flags made.
 */

const MOST_SERIES_UNASKED = 8;
const MOST_JOBS_UNSORTED = 24;
const MOST_BASELINES = 200; // along one axis
const MOST_PANELS = 12;
const SHARE_SUMMARIES = ["mean", "median", "min", "max"];

/**
 * @param {string} text
 * @returns {Value}
 */
function parseValue(text) {
  if (/^-?\d+$/.test(text)) return BigInt(text);
  return text ? Number(text.replace("inf", "Infinity")) : null;
}

/** @param {Value} value As the program writes it. */
function exactText(value) {
  return value === null ? "" : String(value).replace("Infinity", "inf").replace("NaN", "nan");
}

/** @param {Row} row */
function statusOf(row) {
  return row.status === "ok" && row.isPartial ? "partial" : row.status;
}

/**
 * @param {string} word The page writes a home directory as ~, which must stay outside quotes.
 * @returns {string}
 */
function quoteForShell(word) {
  if (word.startsWith("~/")) return `~/${quoteForShell(word.slice(2))}`;
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;
}

/** @type {WeakMap<Dataset, Row[]>} */
const parsedRows = new WeakMap();

/** @param {Dataset} dataset */
function rowsOf(dataset) {
  const rows = parsedRows.get(dataset) ?? dataset.rows.map(([job, name, dump, status, n, text]) => {
    const values = text.split(",").map(parseValue);
    return {
      name: name || jobFilter.jobs[job].name,
      job: jobFilter.jobs[job],
      dump,
      status: status === "partial" ? "ok" : status,
      isPartial: status === "partial",
      n,
      values,
      sds: values.map(() => null),
    };
  });
  parsedRows.set(dataset, rows);
  return rows;
}

class View {
  /** @param {ExplorerData} data */
  constructor(data) {
    this.data = data;
    /** @type {Record<string, string[][]>} What each choice may be: values, with their texts. */
    this.options = {};
    /** @type {Record<string, string>} */
    this.chosen = {};
    const shown = this.choose("show", data.datasets.map(({ name }) => [name]));
    this.dataset = data.datasets.find(({ name }) => name === shown) ?? data.datasets[0];
    const { measures, whole } = this.dataset;
    this.runs = rowsOf(this.dataset);
    this.hasDumps = this.runs.some((row) => row.dump);
    this.axes = [...jobFilter.axes.keys()].filter(
      (axis) => this.dataset.axes.includes(axis) || jobFilter.patternWords.length > 0
    );

    const asked = address.choices.getAll(`${data.key}.stat`);
    this.ticked = measures.map(({ name }) => name).filter((name) => asked.includes(name));
    this.columns = [...measures.keys()].filter(
      (column) => !this.ticked.length || this.ticked.includes(measures[column].name)
    );
    this.measures = this.columns.map((column) => measures[column]);
    const hasShares = this.measures.some(({ isShare }) => isShare);

    const [x, series] = this.choosePlaces();
    this.x = x;
    this.series = series;
    this.isGrouped = this.x !== "job" && this.series !== "job";
    const dimensions = new Set(this.measures.map(({ dimension }) => dimension).filter(Boolean));
    const canStack = !!whole || dimensions.size < 2;
    const kinds = [["bar"], ["line"], ...(canStack && measures.length > 1 ? [["stacked"]] : [])];
    this.kind = this.choose("kind", kinds, whole ? "stacked" : this.x === "dump" ? "line" : "bar");
    this.baseline = this.choose("baseline", [["", "none"], ...(hasShares ? [] : this.baselines())]);
    let summaries = hasShares ? SHARE_SUMMARIES : Object.keys(SUMMARIES);
    if (this.baseline && this.kind === "stacked") summaries = ["mean"]; // only those add up
    const usual = this.baseline ? "geomean" : "mean";
    this.summary = this.choose("summary", this.isGrouped ? summaries.map((it) => [it]) : [], usual);
    const hasRepeats = !this.isGrouped && this.axes.some((axis) => jobFilter.axes[axis].isRepeat);
    const repeats = hasRepeats ? [["mean", "their mean"], ["each", "each run"]] : [];
    this.eachRepeat = this.choose("repeats", repeats) === "each";
    this.chart = this.choose("chart", this.measures.map(({ name }) => [name]));
    const isLong = this.x === "job" && !whole && this.runs.length > MOST_JOBS_UNSORTED;
    const orders = [["none", "as they come"], ["down", "highest first"], ["up", "lowest first"]];
    this.order = this.choose("order", this.kind === "line" ? [] : orders, isLong ? "down" : "none");
  }

  /**
   * The address's choice, or else the report's own, or else the usual one or the first.
   * @param {string} name
   * @param {string[][]} options
   * @param {string} [usual]
   */
  choose(name, options, usual) {
    this.options[name] = options;
    const wishes = [address.choices.get(`${this.data.key}.${name}`), this.data.start[name], usual];
    const values = options.map(([value]) => value);
    this.chosen[name] = wishes.find((wish) => values.includes(wish ?? "\0")) ?? values[0] ?? "";
    return this.chosen[name];
  }

  /** @param {string} names with commas between */
  axesNamed(names) {
    return names.split(",").flatMap((name) =>
      this.axes.filter((axis) => jobFilter.axes[axis].name === name)
    );
  }

  /** Unasked, it shows axes only if that averages nothing but repeats. */
  usualPlaces() {
    const telling = this.axes.filter((axis) => {
      const { isRepeat, fromConfig } = jobFilter.axes[axis];
      return !isRepeat && !fromConfig && jobFilter.values[axis].length > 1;
    });
    const [first, second = ""] = telling.map((axis) => jobFilter.axes[axis].name);
    const isFew = (/** @type {number} */ place) =>
      jobFilter.values[telling[place]]?.length <= MOST_SERIES_UNASKED;
    const tellsApart = partition(this.runs, keyOn(telling)).every((rows) =>
      rows.every(({ job }) => job.experiment === rows[0].job.experiment)
    );
    if (this.hasDumps) return ["dump", "job"];
    if (tellsApart && telling.length === 1) return [first, ""];
    if (tellsApart && telling.length === 2 && isFew(1)) return [first, second];
    if (tellsApart && telling.length === 2 && isFew(0)) return [second, first];
    return ["job", isFew(0) && !this.dataset.whole ? first : ""];
  }

  choosePlaces() {
    const [usualX, usualSeries] = this.usualPlaces();
    const names = this.axes.map((axis) => jobFilter.axes[axis].name);
    const own = this.data.start.x?.includes(",") ? [this.data.start.x] : [];
    const together = this.hasDumps || this.runs.length < 2 ? [] : [["*", "all jobs together"]];
    const places = ["job", ...names, ...own, ...(this.hasDumps ? ["dump"] : [])];
    const x = this.choose("x", [...places.map((name) => [name]), ...together], usualX);
    const left = names.filter(
      (name, index) =>
        !x.split(",").includes(name) && !(x === "job" && jobFilter.axes[this.axes[index]].isRepeat)
    );
    const first = x === "dump" ? ["job"] : ["", "none"];
    return [x, this.choose("series", [first, ...left.map((name) => [name])], usualSeries)];
  }

  baselines() {
    const ofAxes = this.axes.flatMap((axis) => {
      const { name, isRepeat } = jobFilter.axes[axis];
      const values = isRepeat ? [] : jobFilter.values[axis].filter(Boolean);
      return values.length < 2 ? [] : values.slice(0, MOST_BASELINES).map((it) => `${name}=${it}`);
    });
    const hasRepeats = this.axes.some((axis) => jobFilter.axes[axis].isRepeat);
    const jobs = hasRepeats || ofAxes.length ? [] : [...new Set(this.runs.map(({ name }) => name))];
    const ofJobs = jobs.length < 2 ? [] : jobs.slice(0, MOST_BASELINES).map((it) => `job=${it}`);
    const own = this.data.start.baseline ? [this.data.start.baseline] : [];
    return [...new Set([...own, ...ofAxes, ...ofJobs])].map((value) => [value]);
  }

  get isSorted() {
    return this.order === "up" || this.order === "down";
  }

  /** The names along the chart. As in `stats`, a summary by no axis keeps the baseline's apart. */
  get along() {
    if (this.x !== "*") return this.x.split(",");
    const [name] = this.baseline.split("=");
    return this.series || this.axesNamed(name).length === 0 ? [] : [name];
  }

  get groupBy() {
    return this.isGrouped ? this.axesNamed([...this.along, this.series].join(",")) : null;
  }

  /** The column that the rows are sorted by, and that is drawn if only one can be. */
  get chartColumn() {
    return this.measures.findIndex(({ name }) => name === this.chart);
  }

  /** Throws a RangeError if the choices have no answer. */
  results() {
    const pick = (/** @type {Value[]} */ values) => this.columns.map((column) => values[column]);
    const rows = this.runs
      .filter((row) => jobFilter.kept.has(row.job))
      .map((row) => ({ ...row, values: pick(row.values), sds: pick(row.sds) }));
    if (rows.length === 0) throw new RangeError("The filter leaves no job.");
    const [name, ...value] = this.baseline.split("=");
    const match = this.data.start.match ? this.axesNamed(this.data.start.match) : null;
    const baseline = { name, axis: this.axesNamed(name)[0] ?? -1, value: value.join("="), match };
    const { isGrouped } = this.dataset;
    const results = shape(
      { rows, axes: this.axes, isGrouped, summary: "", notes: new Set() },
      jobFilter.axes,
      {
        eachRepeat: this.eachRepeat,
        baseline: this.baseline ? { ...baseline, byTotal: this.kind === "stacked" } : null,
        groupBy: this.groupBy,
        summary: this.summary,
      }
    );
    if (!this.isSorted) return results;
    const sign = this.order === "down" ? -1 : 1;
    return sortRows(results, this.chartColumn, sign, this.baseline ? baseline : null);
  }

  /** What runs along the chart, and what its colours stand for, as lists of names. */
  chartAxes() {
    const x = this.along;
    const series = this.series ? [this.series] : [];
    if (this.hasDumps && this.x !== "dump") x.push("dump");
    if (this.kind !== "stacked") return [x, series];
    return [this.x === "job" ? x : [...x, ...series], []];
  }

  /** The command that prints this table, and draws its chart. */
  command() {
    const { command, allWords } = this.dataset;
    const asks = [...new Set(this.measures.flatMap((measure) => measure.asks))];
    const groups = (this.groupBy ?? []).map((axis) => jobFilter.axes[axis].name).join(",");
    const [x, series] = this.chartAxes();
    const canDraw = this.kind === "stacked" || this.measures.length <= MOST_PANELS;
    /** @type {(flag: string, value: string | false | undefined) => string[]} */
    const flag = (name, value) => (value ? [name, value] : []);
    const plot = [
      ...flag("--x", x.join(",")),
      ...flag("--series", this.x !== "job" && series.join(",")),
      ...["--kind", this.kind, "--plot", "figure.svg"],
    ];
    return [
      ...command,
      ...jobFilter.patternWords,
      ...jobFilter.words(command),
      ...(allWords && !this.ticked.length ? allWords : asks.flatMap((ask) => ["-s", ask])),
      ...(this.measures.some(({ isShare }) => isShare) ? ["--share"] : []),
      ...(this.eachRepeat ? ["--each-repeat"] : []),
      ...flag("--normalize", this.baseline),
      ...flag("--match", this.baseline && this.data.start.match),
      ...flag("--group-by", groups),
      ...flag("--summary", this.summary),
      ...flag("--sort-by", this.isSorted && (this.order === "down" ? "-" : "") + this.chart),
      ...(canDraw ? plot : []),
    ].map(quoteForShell).join(" ");
  }
}
