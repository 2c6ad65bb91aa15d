// An explorer's rows as a table, with the columns that `stats-profile stats` prints.
/* global exactText, jobFilter, statusOf */
/* exported tableOfView */
"use strict";

/**
 * Rounded alike, to the decimals that they need, and at most six.
 * @param {Value[]} values
 * @param {boolean} areShares
 * @returns {Cell[]}
 */
function numberCells(values, areShares) {
  const isFixed = (/** @type {Value} */ value) =>
    typeof value === "number" && Math.abs(value) < 1e15 && (!value || Math.abs(value) >= 1e-4);
  let decimals = 0;
  for (const value of values.filter(isFixed).map(Number)) {
    const most = Math.max(Math.min(7 - Math.floor(Math.log10(Math.abs(value))), 6), 0);
    if (decimals < most)
      decimals = Math.max(decimals, value.toFixed(most).replace(/^.*\.|0+$/g, "").length);
  }
  return values.map((value) => {
    let text = exactText(value);
    if (areShares && Number.isFinite(Number(value ?? NaN))) text = `${Number(value).toFixed(2)}%`;
    else if (isFixed(value)) text = Number(value).toFixed(decimals);
    else if (Number.isFinite(value)) text = Number(value).toPrecision(4);
    return { text, exact: exactText(value), tone: "" };
  });
}

/**
 * @param {View} view
 * @param {Results} results
 * @returns {TableData}
 */
function tableOfView(view, { rows, axes, isGrouped }) {
  /** @type {(name: string, textOf: (row: Row) => string) => [Column, Cell[]]} */
  const texts = (name, textOf) => [
    { name, isNumber: name === "n" || name === "dump" },
    rows.map(textOf).map((text) => ({ text, exact: text, tone: "" })),
  ];
  /** @type {(suffix: string, part: "values" | "sds") => [Column, Cell[]][]} */
  const numbers = (suffix, part) =>
    view.measures.map(({ name, title, isShare }, column) => [
      { name: (view.dataset.whole ? title : name) + suffix, isNumber: true },
      numberCells(rows.map((row) => row[part][column]), isShare),
    ]);
  const statuses = texts("status", statusOf);
  for (const cell of statuses[1]) cell.tone = { ok: "", partial: "warn" }[cell.text] ?? "bad";
  const ofAxes = axes.map((it) => texts(jobFilter.axes[it].name, (row) => row.job.values[it]));
  const axesLead = axes.length <= 4; // more would push the numbers out of sight
  const hasSpreads = rows.some((row) => row.sds.some((sd) => sd !== null));
  const columns = [
    texts("job", (row) => row.name),
    ...(axesLead ? ofAxes : []),
    statuses,
    ...(view.hasDumps ? [texts("dump", (row) => row.dump)] : []),
    ...(isGrouped ? [texts("n", (row) => String(row.n))] : []),
    ...numbers("", "values"),
    ...(hasSpreads ? numbers("_sd", "sds") : []),
    ...(axesLead ? [] : ofAxes),
  ];
  return {
    columns: columns.map(([column]) => column),
    rows: rows.map((_, row) => columns.map(([, cells]) => cells[row])),
  };
}
