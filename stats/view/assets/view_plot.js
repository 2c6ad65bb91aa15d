// An explorer's rows as a chart.
/* global compareNaturally, exactText, jobFilter, partition, statusOf */
/* exported plotOfView */
"use strict";

const SPREAD_SUMMARIES = ["mean", "geomean", "hmean", "median"];

/**
 * The distinct places that rows take on some axes, in order.
 * @param {View} view
 * @param {Row[]} rows
 * @param {string[]} names
 * @param {boolean} keepsOrder of the rows
 */
function placesOn(view, rows, names, keepsOrder) {
  const readers = names.map((name) => {
    const [axis = -1] = view.axesNamed(name);
    const ranks = new Map(jobFilter.values[axis]?.map((value, rank) => [value, rank]));
    const value = (/** @type {Row} */ row) =>
      row.job.values[axis] ?? (name === "dump" ? row.dump : row.name);
    /** @type {(a: Row, b: Row) => number} */
    const compare = (a, b) =>
      name === "dump"
        ? compareNaturally(a.dump, b.dump)
        : (ranks.get(value(a)) ?? 0) - (ranks.get(value(b)) ?? 0);
    const title = (/** @type {Row} */ row) =>
      axis >= 0 ? jobFilter.titleOf(axis, value(row)) : value(row);
    return { value, compare, title };
  });
  const places = partition(rows, (row) => readers.map(({ value }) => value(row)).join("\0"));
  if (!keepsOrder)
    places.sort(([a], [b]) => readers.reduce((order, { compare }) => order || compare(a, b), 0));
  return places.map((members) => ({
    label: readers.map(({ title }) => title(members[0])).join(", "),
    rows: members,
  }));
}

/**
 * @param {View} view
 * @param {number[]} columns
 */
function valueTitle(view, columns) {
  const { title, unit, isShare } = view.measures[columns[0]];
  const { whole } = view.dataset;
  const name = view.kind === "stacked" ? whole || "Sum" : title;
  if (view.baseline) return `${name} relative to ${view.baseline.replace("=", " = ")}`;
  return unit || isShare ? `${name} (${isShare ? "%" : unit})` : name;
}

/**
 * @param {View} view
 * @param {Results} results
 * @param {number[]} columns several only for a stack
 * @returns {Plot}
 */
function plotOfView(view, results, columns) {
  const isStack = view.kind === "stacked";
  const [x, series] = view.chartAxes();
  // A job that was never traced is no gap.
  const rows = results.rows.filter((row) => !view.dataset.whole || row.status !== "missing");
  const lanes = placesOn(view, rows, series, false);
  const laneOf = new Map(lanes.flatMap((lane, index) => lane.rows.map((row) => [row, index])));
  const hasSpread = !isStack && SPREAD_SUMMARIES.includes(results.summary);
  /** @type {(row: Row, column: number, label: string) => Point} */
  const pointOf = (row, column, label) => {
    const lane = isStack ? column : laneOf.get(row) ?? 0;
    const [value, sd] = [Number(row.values[column] ?? NaN), Number(row.sds[column] ?? 0)];
    const names = [label, isStack ? view.measures[column].title : lanes[lane].label];
    const hover = `${names.filter(Boolean).join(", ")}: `
      + (exactText(row.values[column]) || "no data")
      + (results.isGrouped ? `, n = ${row.n}` : "")
      + (statusOf(row) === "ok" ? "" : ` (${statusOf(row)})`);
    const interval = hasSpread && sd > 0 ? [value - sd, value + sd] : undefined;
    return { series: lane, value, interval, hover };
  };
  const categories = placesOn(view, rows, x, view.isSorted).map(({ label, rows: members }) => ({
    label: label || "all",
    points: members.flatMap((row) => columns.map((column) => pointOf(row, column, label))),
  }));
  const titleOf = (/** @type {string[]} */ names) =>
    names.map((name) => jobFilter.axes[view.axesNamed(name)[0]]?.title ?? name).join(", ");
  const sizes = [...new Set(rows.map(({ n }) => n).filter(Boolean))].sort((a, b) => a - b);
  const range = sizes.length > 1 ? `${sizes[0]} to ${sizes[sizes.length - 1]}` : sizes[0];
  const method = results.summary.replace(/^./, (first) => first.toUpperCase());
  const notes = [`${method} of n = ${range}.`, ...(hasSpread ? ["Error bars: ±1 s.d."] : [])];
  return {
    kind: view.kind,
    valueTitle: valueTitle(view, columns),
    categoryTitle: view.x === "job" ? "" : titleOf(x),
    seriesTitle: titleOf(series),
    series: isStack ? view.measures.map(({ title }) => title) : lanes.map(({ label }) => label),
    fills: isStack ? view.measures.map(({ fill }) => fill) : undefined,
    categories,
    reference: view.baseline ? 1 : null,
    notes: method && sizes.some((n) => n > 1) ? notes : [],
  };
}
