// The sweep's jobs and axes, and the one filter that every chart and table follows.
/* global address, button, checklist, element */
/* exported compareNaturally, jobFilter, pageData, sameValue */
"use strict";

/**
 * What page_data.c writes.
 * @typedef {object} Axis
 * @property {string} name
 * @property {string} title
 * @property {boolean} isRepeat
 * @property {boolean} fromConfig
 * @property {boolean} keepsOrder someone chose the order of its values
 * @property {Record<string, string>} titles of the values that read better otherwise
 *
 * @typedef {{name: string, experiment: string, group?: string, values: string[]}} Job
 *     `experiment` is its name without its repeats, and `group` that of its weighted group.
 * @typedef {{axes: Axis[], jobs: Job[], fills: string[], strokes: string[]}} PageData
 */

const SIZE_PREFIXES = "kmgt";
const FEWEST_JOBS_TO_SPLIT = 13;

const collator = new Intl.Collator("en", { numeric: true });

/** @param {string} text Each size in it, such as 16kB, becomes its bytes. */
function inBytes(text) {
  return text.replace(/(\d+(?:\.\d+)?)([kmgt]?)i?B/gi, (_, count, prefix) =>
    String(count * 1024 ** (prefix ? SIZE_PREFIXES.indexOf(prefix.toLowerCase()) + 1 : 0))
  );
}

/**
 * Sizes compare by bytes, so that 512kB comes before 1MB.
 * @param {string} a
 * @param {string} b
 */
function compareNaturally(a, b) {
  return collator.compare(inBytes(a), inBytes(b));
}

/**
 * As for --where: 16kB is 16384.
 * @param {string} a
 * @param {string} b
 */
function sameValue(a, b) {
  return a === b || (/^[\d.]+$/.test(inBytes(a)) && inBytes(a) === inBytes(b));
}

/**
 * Many jobs without axes get one for each part of their names that varies, if all names are built
 * alike, as in mcf_rob64 and lbm_rob128.
 * @param {PageData} data
 * @returns {string[]} the flags that give the program those axes
 */
function splitNames(data) {
  const { jobs } = data;
  const joints = (/** @type {Job} */ job) => job.name.replace(/[^_/]+/g, "{}");
  if (data.axes.length || jobs.length < FEWEST_JOBS_TO_SPLIT || jobs[0].group) return [];
  if (jobs.some((job) => joints(job) !== joints(jobs[0]))) return [];
  const parts = jobs.map((job) => job.name.match(/[^_/]+/g) ?? [""]);
  const varying = [...parts[0].keys()].filter((at) => parts.some((it) => it[at] !== parts[0][at]));
  if (varying.length < 2) return [];

  const fields = parts[0].map(() => "_");
  for (const at of varying) {
    let stem = /^[a-z]*/.exec(parts[0][at])?.[0] ?? "";
    while (parts.some((its) => !its[at].startsWith(stem))) stem = stem.slice(0, -1);
    const isTaken = [...fields, "job", "dump", "cpu", "tick", "stat"].includes(stem);
    const name = stem.length < 2 || isTaken ? `part${at + 1}` : stem;
    fields[at] = name;
    data.axes.push(
      { name, title: name, isRepeat: false, fromConfig: false, keepsOrder: false, titles: {} }
    );
    jobs.forEach((job, index) => job.values.push(parts[index][at]));
  }
  return ["--pattern", joints(jobs[0]).replace(/{}/g, () => `{${fields.shift()}}`)];
}

class JobFilter {
  /** @param {PageData} data */
  constructor(data) {
    this.patternWords = splitNames(data);
    this.axes = data.axes;
    this.jobs = data.jobs;
    /** @type {Map<string, Job[]>} A table's row may stand for a job, its repeats or its group. */
    this.byName = new Map();
    for (const job of this.jobs) {
      job.experiment = job.experiment ?? job.name;
      for (const name of new Set([job.name, job.experiment, job.group ?? job.name]))
        this.byName.set(name, [...(this.byName.get(name) ?? []), job]);
    }
    /** The values of each axis, in order. */
    this.values = this.axes.map((axis, index) => {
      const values = [...new Set(this.jobs.map((job) => job.values[index]))];
      return axis.keepsOrder ? values : values.sort(compareNaturally);
    });
    // The page can't weigh runs again, so it has no filter that could split a weighted group.
    const weighted = this.jobs.filter((job) => job.group);
    const firsts = new Map(weighted.map((job) => [job.group, job]));
    this.takesNames = weighted.length === 0;
    this.takesAxis = this.axes.map((_, axis) =>
      weighted.every((job) => job.values[axis] === firsts.get(job.group)?.values[axis])
    );
    /** @type {Set<Job>} */
    this.kept = new Set();
    address.watch(() => this.words(), () => this.apply());
  }

  /** @param {number} axis A value that no job has, as in an old link, is passed over. */
  chosen(axis) {
    if (!this.takesAxis[axis]) return [];
    const typed = address.choices.getAll(`where.${this.axes[axis].name}`);
    return this.values[axis].filter((value) => typed.some((each) => sameValue(value, each)));
  }

  /** The expression that names must match; null if there is none, or it is half typed. */
  nameTest() {
    const source = this.takesNames && address.choices.get("include");
    try {
      return source ? new RegExp(source) : null;
    } catch {
      return null;
    }
  }

  /**
   * The same filter, as flags.
   * @param {string[]} command that they go on. A second --include there would widen the first.
   */
  words(command = []) {
    const words = this.axes.flatMap(({ name }, axis) =>
      this.chosen(axis).length ? ["--where", `${name}=${this.chosen(axis).join(",")}`] : []
    );
    const names = this.nameTest() && address.choices.get("include");
    if (!names) return words;
    const isTaken = command.includes("--include");
    return [...words, ...(isTaken ? ["--exclude", `^(?!.*(?:${names}))`] : ["--include", names])];
  }

  apply() {
    const chosen = this.axes.map((_, axis) => this.chosen(axis));
    const test = this.nameTest();
    const passes = (/** @type {Job} */ job) =>
      chosen.every((values, axis) => !values.length || values.includes(job.values[axis]))
      && (!test || test.test(job.name));
    this.kept = new Set(this.jobs.filter(passes));
  }

  get isOn() {
    return this.kept.size < this.jobs.length;
  }

  /** @param {string} name What is no job's name, such as "geomean", is kept. */
  keepsName(name) {
    return this.byName.get(name)?.some((job) => this.kept.has(job)) ?? true;
  }

  /**
   * @param {number} axis
   * @param {string} value
   */
  titleOf(axis, value) {
    const { titles } = this.axes[axis];
    return Object.keys(titles).includes(value) ? titles[value] : value || "?";
  }

  /** @param {number} axis */
  makeMenu(axis) {
    const key = `where.${this.axes[axis].name}`;
    const options = this.values[axis].filter(Boolean).map((it) => [it, this.titleOf(axis, it)]);
    const menu = checklist(this.axes[axis].name, options, (its) => address.change({ [key]: its }));
    address.watch(() => this.chosen(axis), () => menu.show(this.chosen(axis)));
    return menu.control;
  }

  makeBar() {
    const hint = "Job names: a regex";
    const names = element("input", { type: "search", placeholder: hint, "aria-label": hint });
    names.hidden = !this.takesNames;
    names.addEventListener("input", () =>
      address.change({ include: names.value || null }, { replace: address.choices.has("include") })
    );
    const keys = ["include", ...this.axes.map(({ name }) => `where.${name}`)];
    const clear = button("Clear", () =>
      address.change(Object.fromEntries(keys.map((key) => [key, null])))
    );
    const count = element("output", { class: "dim" });
    const menus = [...this.axes.keys()].filter(
      (axis) => this.takesAxis[axis] && this.values[axis].length > 1
    );
    address.watch(() => [this.words(), address.choices.get("include")], () => {
      names.value = (this.takesNames && address.choices.get("include")) || "";
      names.setAttribute("aria-invalid", String(!!names.value && !this.nameTest()));
      count.textContent = this.isOn ? `${this.kept.size} of ${this.jobs.length} jobs` : "";
      clear.hidden = !this.isOn && !names.value;
      document.body.classList.toggle("filtered", this.isOn);
    });
    const attributes = { class: "toolbar job-filter", role: "group", "aria-label": "Filter" };
    return element("div", attributes, ...menus.map((it) => this.makeMenu(it)), names, count, clear);
  }
}

/** @type {PageData} */
const pageData = JSON.parse(document.getElementById("page-data")?.textContent ?? "");
const jobFilter = new JobFilter(pageData);
