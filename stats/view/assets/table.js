// Makes a table sort and filter.
/* global element, withThousands */
/* exported firstCells, TableView */
"use strict";

const FEWEST_ROWS_TO_FILTER = 11;
const ROWS_DRAWN_AT_FIRST = 200;
const LONGEST_UNBROKEN_TEXT = 32;
const SIZE_PREFIXES = "kmgt";

const naturalOrder = new Intl.Collator("en", { numeric: true });

/**
 * What a cell sorts by; null if it holds nothing to sort by.
 * @param {HTMLTableCellElement} cell
 * @param {boolean} isNumber
 * @returns {number | string | null}
 */
function sortKey(cell, isNumber) {
  const text = cell.textContent ?? "";
  if (!isNumber) {
    // Sizes compare by bytes, so that 512kB comes before 1MB.
    const inBytes = text.replace(/(\d+)([kmgt])i?B/gi, (_, count, prefix) =>
      String(count * 1024 ** (SIZE_PREFIXES.indexOf(prefix.toLowerCase()) + 1))
    );
    return inBytes || null;
  }
  const number = parseFloat((cell.title || text).replace("inf", "Infinity"));
  return Number.isNaN(number) ? null : number;
}

/**
 * @param {number | string} a
 * @param {number | string} b
 */
function compareKeys(a, b) {
  if (typeof a === "number" && typeof b === "number") return Number(a > b) - Number(a < b);
  return naturalOrder.compare(String(a), String(b));
}

/**
 * @param {HTMLTableRowElement[]} rows
 * @param {HTMLTableCellElement} header
 * @param {string} order "ascending" or "descending"; cells with no value go last in either
 */
function sortedRows(rows, header, order) {
  const isNumber = header.classList.contains("number");
  const sign = order === "ascending" ? 1 : -1;
  const keyed = rows.map((row) => ({ row, key: sortKey(row.cells[header.cellIndex], isNumber) }));
  keyed.sort(({ key: a }, { key: b }) =>
    a === null || b === null ? Number(a === null) - Number(b === null) : sign * compareKeys(a, b)
  );
  return keyed.map(({ row }) => row);
}

/**
 * A row must hold every word. `column=value` asks for exactly that value in that column.
 * @param {string} query
 * @param {string[]} columns in lower case
 * @returns {(cells: string[]) => boolean}
 */
function rowFilter(query, columns) {
  const tests = query.toLowerCase().split(/\s+/).map((word) => {
    const [name, ...value] = word.split("=");
    const column = value.length ? columns.indexOf(name) : -1;
    return (/** @type {string[]} */ cells) =>
      column >= 0 ? cells[column] === value.join("=") : cells.some((cell) => cell.includes(word));
  });
  return (cells) => tests.every((test) => test(cells));
}

/** @param {HTMLTableRowElement} row */
function lowerCaseCells(row) {
  return [...row.cells].map((cell) => (cell.textContent ?? "").toLowerCase());
}

/**
 * Aligns a number, and tints a share by its size. Thousands are set apart by style alone, so that
 * a number is copied as plain digits.
 * @param {HTMLTableCellElement} cell
 */
function styleNumber(cell) {
  const text = cell.textContent ?? "";
  cell.classList.add("number");
  if (/^[\d.]+%$/.test(text)) cell.style.setProperty("--share", text);
  if (/^[-+]?\d{5}/.test(text)) {
    const [first, ...groups] = withThousands(text).split(",");
    cell.replaceChildren(first, ...groups.map((group) => element("span", {}, group)));
  }
}

/**
 * The cells of each table's first column, where that has this name.
 * @param {Element} root
 * @param {string} column
 */
function firstCells(root, column) {
  return [...root.querySelectorAll("table")]
    .filter((table) => table.rows[0].cells[0]?.textContent === column)
    .flatMap((table) => [...table.tBodies[0].rows].map((row) => row.cells[0]));
}

/** Sorts and filters all of a table's rows, but draws only the first until it is asked for all. */
class TableView {
  /** @param {HTMLTableElement} table */
  constructor(table) {
    this.body = table.tBodies[0];
    this.headers = [...table.rows[0].cells];
    this.columns = lowerCaseCells(table.rows[0]);
    this.rows = [...this.body.rows];
    this.sorted = this.rows;
    this.mostDrawn = ROWS_DRAWN_AT_FIRST;
    /** @type {WeakSet<Element>} */
    this.styled = new WeakSet();

    for (const header of this.headers) {
      header.scope = "col";
      header.replaceChildren(element("button", {}, header.textContent ?? ""));
      header.addEventListener("click", () => this.sortBy(header));
    }
    const hint = "Filter: words, or column=value";
    this.filter = element("input", { type: "search", placeholder: hint, "aria-label": hint });
    this.count = element("output", { class: "dim" });
    this.showAll = element("button", {}, "Show all");
    this.filter.addEventListener("input", () => this.draw());
    this.showAll.addEventListener("click", () => {
      this.mostDrawn = Infinity;
      this.draw();
    });
    if (this.rows.length >= FEWEST_ROWS_TO_FILTER) {
      const bar = element("div", { class: "toolbar" }, this.filter, this.count, this.showAll);
      table.parentElement?.before(bar);
    }
    this.draw();
  }

  /**
   * Numbers start with the largest, and text with the first. A third click restores the order.
   * @param {HTMLTableCellElement} header
   */
  sortBy(header) {
    const cycle = ["ascending", "descending"];
    if (header.classList.contains("number")) cycle.reverse();
    const order = cycle[cycle.indexOf(header.getAttribute("aria-sort") ?? "") + 1];
    for (const other of this.headers) other.removeAttribute("aria-sort");
    if (order) header.setAttribute("aria-sort", order);
    this.sorted = order ? sortedRows(this.rows, header, order) : this.rows;
    this.draw();
  }

  /** @param {HTMLTableRowElement} row */
  style(row) {
    if (this.styled.has(row)) return;
    this.styled.add(row);
    [...row.cells].forEach((cell, column) => {
      if (this.headers[column].classList.contains("number")) styleNumber(cell);
      else if ((cell.textContent ?? "").length > LONGEST_UNBROKEN_TEXT) cell.classList.add("long");
    });
  }

  draw() {
    const query = this.filter.value;
    const keeps = rowFilter(query, this.columns);
    const kept = this.sorted.filter((row) => !query || keeps(lowerCaseCells(row)));
    const drawn = kept.slice(0, this.mostDrawn);
    this.body.replaceChildren();
    for (const row of drawn) {
      this.style(row);
      this.body.append(row);
    }
    this.showAll.hidden = drawn.length === kept.length;
    this.count.textContent =
      (kept.length < this.rows.length ? `${kept.length} of ` : "") +
      `${this.rows.length} rows` +
      (drawn.length < kept.length ? `; the first ${drawn.length} are shown` : "");
  }
}
