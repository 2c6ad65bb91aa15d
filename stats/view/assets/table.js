// Tables that sort, filter, follow the page's filter of jobs, print whole and save as CSV.
/* global address, button, compareNaturally, element, jobFilter, jobLinker, sameValue, saveFile,
   withThousands */
/* exported readTable, TableView */
"use strict";

/**
 * @typedef {{name: string, isNumber: boolean}} Column
 * @typedef {{text: string, exact: string, tone: string}} Cell `exact` has every digit.
 * @typedef {{columns: Column[], rows: Cell[][]}} TableData
 */

const FEWEST_JOBS_TO_FILTER = 5;
const FEWEST_ROWS_TO_FILTER = 15;
const ROWS_DRAWN_AT_FIRST = 200;
const FEWEST_ROWS_DRAWN = 30;
const CELLS_DRAWN_AT_FIRST = 1200;
const FEWEST_ROWS_TO_SCROLL = 20;
const MOST_NARROW_COLUMNS = 6;
const LONGEST_UNBROKEN_TEXT = 32;
const PRINTED_CHARACTERS = 105; // across a page

/**
 * @param {HTMLTableElement} table
 * @returns {TableData}
 */
function readTable(table) {
  const columns = [...table.rows[0].cells].map((cell) => ({
    name: cell.textContent ?? "",
    isNumber: cell.classList.contains("number"),
  }));
  const rows = [...table.tBodies[0].rows].map((row) =>
    [...row.cells].map(({ textContent, title, className }) => {
      const text = textContent ?? "";
      return { text, exact: title || text, tone: className };
    })
  );
  return { columns, rows };
}

/**
 * @param {TableData} data
 * @param {number} column
 * @param {number} sign Cells with no value go last either way.
 */
function sortedRows({ columns, rows }, column, sign) {
  const { isNumber } = columns[column];
  const keyed = rows.map((row) => {
    const { exact } = row[column];
    const number = parseFloat(exact.replace("inf", "Infinity"));
    return { row, exact, number, isBlank: isNumber ? Number.isNaN(number) : !exact };
  });
  keyed.sort((a, b) => {
    if (a.isBlank || b.isBlank) return Number(a.isBlank) - Number(b.isBlank);
    if (!isNumber) return sign * compareNaturally(a.exact, b.exact);
    return sign * (Number(a.number > b.number) - Number(a.number < b.number));
  });
  return keyed.map(({ row }) => row);
}

/**
 * A row must hold every word. `name=value` asks for exactly that value in that column, or else on
 * that axis of the row's job.
 * @param {string} query
 * @param {Column[]} columns
 * @returns {(cells: Cell[]) => boolean}
 */
function rowFilter(query, columns) {
  const find = (/** @type {{name: string}[]} */ list, /** @type {string} */ wanted) =>
    list.findIndex(({ name }) => name.toLowerCase() === wanted);
  const tests = query.toLowerCase().split(/\s+/).filter(Boolean).map((word) => {
    const [name, ...rest] = word.split("=");
    const isWanted = (/** @type {string} */ text) => sameValue(text.toLowerCase(), rest.join("="));
    const [column, job] = [find(columns, name), find(columns, "job")];
    const axis = find(jobFilter.axes, name);
    /** @type {(cells: Cell[]) => boolean} */
    let test = (cells) => cells.some(({ text }) => text.toLowerCase().includes(word));
    if (rest.length && column >= 0) test = (cells) => isWanted(cells[column].text);
    else if (rest.length && axis >= 0 && job >= 0)
      test = (cells) =>
        !!jobFilter.byName.get(cells[job].text)?.some(({ values }) => isWanted(values[axis]));
    return test;
  });
  return (cells) => tests.every((test) => test(cells));
}

/**
 * As in the program's own CSV, text that a spreadsheet would take for a formula gets an apostrophe.
 * @param {string} text
 */
function csvField(text) {
  const isFormula = /^\s*[=+\-@]/.test(text) && !/^\s*[+-]\d[\d.]*(e[+-]?\d+)?$/i.test(text);
  const safe = isFormula ? `'${text}` : text;
  return /[",\r\n]/.test(safe) ? `"${safe.replace(/"/g, '""')}"` : safe;
}

/**
 * Aligns a number, and tints a share by its size. Thousands are set apart by style alone, so that
 * a number is copied as plain digits.
 * @param {HTMLElement} made
 * @param {Cell} cell
 */
function styleNumber(made, { text, exact }) {
  made.classList.add("number");
  if (exact !== text) made.title = exact;
  if (/^[\d.]+%$/.test(text)) made.style.setProperty("--share", text);
  if (/^[-+]?\d{5}/.test(text)) {
    const [first, ...groups] = withThousands(text).split(",");
    made.replaceChildren(first, ...groups.map((group) => element("span", {}, group)));
  }
}

/** Sorts and filters all of a table's rows, but draws only the first until it is asked for all. */
class TableView {
  /**
   * @param {HTMLElement} holder where the table goes
   * @param {string} key its name in the address, and that of its CSV file
   * @param {((name: string) => void) | null} findSymbol what a click on a function's name does
   */
  constructor(holder, key, findSymbol = null) {
    this.holder = holder;
    this.key = key;
    this.findSymbol = findSymbol;
    /** @type {TableData} */
    this.data = { columns: [], rows: [] };
    /** @type {Cell[][]} */
    this.kept = [];
    this.followsJobs = true;
    this.linkToJob = jobLinker(holder);

    const hint = "Filter: words, or column=value";
    const find = `${key}.find`;
    this.filter = element("input", { type: "search", placeholder: hint, "aria-label": hint });
    this.filter.addEventListener("input", () =>
      address.change({ [find]: this.filter.value || null }, { replace: address.choices.has(find) })
    );
    this.count = element("output", { class: "dim" });
    this.showAll = button("Show all", () => address.change({ [`${key}.all`]: "1" }));
    const save = button("Save CSV", () => this.save());
    this.bar = element("div", { class: "toolbar" }, this.filter, this.count, this.showAll, save);
    holder.before(this.bar);
  }

  /** @param {string} name */
  choice(name) {
    return address.choices.get(`${this.key}.${name}`);
  }

  /** All that decides which rows it draws. */
  choices() {
    const hasJobs = this.followsJobs && this.data.columns.some(({ name }) => name === "job");
    return [hasJobs && jobFilter.words(), ...["find", "sort", "all"].map((it) => this.choice(it))];
  }

  /**
   * Numbers start with the largest, and text with the first. A third click restores the order.
   * @param {Column} column
   */
  sortBy({ name, isNumber }) {
    const cycle = isNumber ? [`-${name}`, `+${name}`] : [`+${name}`, `-${name}`];
    const next = cycle[cycle.indexOf(this.choice("sort") ?? "") + 1] ?? null;
    address.change({ [`${this.key}.sort`]: next });
    [...this.holder.querySelectorAll("button")].find((it) => it.textContent === name)?.focus();
  }

  /** @param {Column} column */
  makeHeader(column) {
    const header = element("th", { scope: "col" }, element("button", {}, column.name));
    header.classList.toggle("number", column.isNumber);
    header.classList.toggle("long", column.name.length > LONGEST_UNBROKEN_TEXT);
    header.addEventListener("click", () => this.sortBy(column));
    if (this.choice("sort") === `+${column.name}`) header.setAttribute("aria-sort", "ascending");
    if (this.choice("sort") === `-${column.name}`) header.setAttribute("aria-sort", "descending");
    return header;
  }

  /**
   * @param {Cell} cell
   * @param {Column} column
   */
  makeCell(cell, { name, isNumber }) {
    const made = element("td", cell.tone ? { class: cell.tone } : {}, cell.text);
    if (isNumber) styleNumber(made, cell);
    else if (cell.text.length > LONGEST_UNBROKEN_TEXT) made.classList.add("long");

    const href = name === "job" ? this.linkToJob(cell.text) : null;
    if (href) made.replaceChildren(element("a", { href }, cell.text));
    if (this.findSymbol && (name === "symbol" || name === "function")) {
      const link = element("a", { href: "#", title: "Find it in the flame graph" }, cell.text);
      link.addEventListener("click", (event) => {
        event.preventDefault();
        this.findSymbol?.(cell.text);
      });
      made.replaceChildren(link);
    }
    return made;
  }

  /**
   * @param {Cell[][]} rows
   * @param {number[]} shown the columns
   */
  makeTable(rows, shown) {
    const { columns } = this.data;
    const head = element("tr", {}, ...shown.map((column) => this.makeHeader(columns[column])));
    const body = element("tbody");
    for (const row of rows) {
      const tone = ["bad", "warn"].find((each) => row.some((cell) => cell.tone === each));
      const cells = shown.map((column) => this.makeCell(row[column], columns[column]));
      body.append(element("tr", tone ? { class: tone } : {}, ...cells));
    }
    return element("table", {}, element("thead", {}, head), body);
  }

  draw() {
    const { columns, rows } = this.data;
    const sort = this.choice("sort") ?? "";
    const by = columns.findIndex(({ name }) => name === sort.slice(1));
    const job = this.followsJobs ? columns.findIndex(({ name }) => name === "job") : -1;
    const query = this.choice("find") ?? "";
    const keeps = rowFilter(query, columns);
    this.kept = (by < 0 ? rows : sortedRows(this.data, by, sort[0] === "-" ? -1 : 1)).filter(
      (row) => (job < 0 || jobFilter.keepsName(row[job].text)) && keeps(row)
    );
    const fitting = Math.max(Math.ceil(CELLS_DRAWN_AT_FIRST / columns.length), FEWEST_ROWS_DRAWN);
    const most = Math.min(ROWS_DRAWN_AT_FIRST, fitting);
    const drawn = this.choice("all") ? this.kept : this.kept.slice(0, most);
    this.holder.replaceChildren(this.makeTable(drawn, [...columns.keys()]));
    this.holder.classList.toggle("tall", drawn.length >= FEWEST_ROWS_TO_SCROLL);
    this.holder.classList.toggle("wide", columns.length > MOST_NARROW_COLUMNS);

    this.filter.value = query;
    const hasJobs = columns.some(({ name }) => name === "job");
    this.filter.hidden =
      rows.length < (hasJobs ? FEWEST_JOBS_TO_FILTER : FEWEST_ROWS_TO_FILTER) && !query;
    this.count.hidden = this.filter.hidden && this.kept.length === rows.length;
    this.showAll.hidden = drawn.length === this.kept.length;
    this.count.textContent =
      (this.kept.length < rows.length ? `${this.kept.length} of ` : "") +
      `${rows.length} rows` +
      (drawn.length < this.kept.length ? `; the first ${drawn.length} are shown` : "");
  }

  /** Paper can't scroll, so a wide table comes in parts, each of which names its rows. */
  drawForPaper() {
    const { columns } = this.data;
    const widths = columns.map(({ name }, column) => {
      const longest = this.kept.reduce((most, row) => Math.max(most, row[column].text.length), 0);
      return 3 + Math.min(Math.max(longest, name.length), LONGEST_UNBROKEN_TEXT);
    });
    const naming = Math.max(columns.findIndex(({ name }) => name === "job"), 0);
    /** @type {number[][]} */
    const parts = [[]];
    for (const column of columns.keys()) {
      const part = parts[parts.length - 1];
      const used = part.reduce((sum, each) => sum + widths[each], widths[column]);
      if (used > PRINTED_CHARACTERS) parts.push([naming, column]);
      else part.push(column);
    }
    this.holder.replaceChildren(...parts.map((part) => this.makeTable(this.kept, part)));
    this.count.textContent = `${this.kept.length} of ${this.data.rows.length} rows`;
  }

  /** The rows that the filters leave, in their order, with every digit. */
  save() {
    const { columns } = this.data;
    const field = (/** @type {Cell} */ { exact }, /** @type {number} */ column) =>
      columns[column].isNumber && exact === "-inf" ? exact : csvField(exact);
    const head = columns.map(({ name }) => csvField(name));
    const lines = [head, ...this.kept.map((row) => row.map(field))];
    saveFile(`${this.key}.csv`, "text/csv", lines.map((line) => `${line.join(",")}\n`).join(""));
  }
}
