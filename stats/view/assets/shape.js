// The steps of `stats-profile stats`, for the choices that a page offers: repeats, a baseline and
// groups. It follows stats/measure/shaping.c, and tests/cli/test_explore.py holds the two together.
/* global sameValue */
/* exported keyOn, partition, shape, sortRows, SUMMARIES */
"use strict";

/**
 * @typedef {bigint | number | null} Value Whole numbers stay exact; null is absent.
 *
 * @typedef {object} Row
 * @property {string} name
 * @property {Job} job of a group, one of its members
 * @property {string} dump
 * @property {string} status
 * @property {boolean} isPartial
 * @property {number} n
 * @property {Value[]} values
 * @property {Value[]} sds
 *
 * @typedef {{rows: Row[], axes: number[], isGrouped: boolean, summary: string, notes: Set<string>}}
 *     Results `axes` are those that hold for all of a row.
 *
 * @typedef {object} Baseline
 * @property {string} name of its axis, which may be "job" or "dump"
 * @property {number} axis -1 for those two
 * @property {string} value
 * @property {number[] | null} match
 * @property {boolean} byTotal for a stack
 *
 * @typedef {object} Shaping
 * @property {boolean} eachRepeat
 * @property {Baseline | null} baseline
 * @property {number[] | null} groupBy
 * @property {string} summary
 */

const STATUSES = ["ok", "truncated", "empty", "missing"]; // from best to worst

/** @param {(bigint | number)[]} values */
function sumOf(values) {
  return values.reduce((sum, value) =>
    typeof sum === "bigint" && typeof value === "bigint" ? sum + value : Number(sum) + Number(value)
  );
}

/** @param {(bigint | number)[]} values */
function meanOf(values) {
  const sum = sumOf(values);
  const count = BigInt(values.length);
  return typeof sum === "bigint" && sum % count === 0n ? sum / count : Number(sum) / values.length;
}

/**
 * Each takes values in rising order, which are not all equal.
 * @type {Record<string, (values: (bigint | number)[]) => Value>}
 */
const SUMMARIES = {
  mean: meanOf,
  geomean: (values) =>
    values[0] < 0 ? null : Math.exp(Number(meanOf(values.map((it) => Math.log(Number(it)))))),
  hmean: (values) =>
    values[0] < 0 ? null : 1 / Number(meanOf(values.map((it) => 1 / Number(it)))),
  median: (values) => meanOf(values.slice((values.length - 1) >> 1, (values.length >> 1) + 1)),
  min: (values) => values[0],
  max: (values) => values[values.length - 1],
  sum: sumOf,
};

/**
 * @param {string} summary
 * @param {(bigint | number)[]} values
 */
function summarize(summary, values) {
  if (values.some(Number.isNaN)) return NaN;
  const sorted = [...values].sort((a, b) => Number(a > b) - Number(a < b));
  const areEqual = !(sorted[0] < sorted[sorted.length - 1]);
  return areEqual && summary !== "sum" ? sorted[0] : SUMMARIES[summary](sorted);
}

/** @param {(bigint | number)[]} values Offsets from the first are exact, even past 2^53. */
function deviationOf(values) {
  if (values.length < 2) return null;
  const offsets = values.map((value) => Number(sumOf([value, -values[0]])));
  const centre = Number(meanOf(offsets));
  const squares = Number(sumOf(offsets.map((offset) => (offset - centre) ** 2)));
  return Math.sqrt(squares / (values.length - 1));
}

/**
 * Lists of the items that share a key, in order of arrival.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string} keyOf
 */
function partition(items, keyOf) {
  /** @type {Map<string, Item[]>} */
  const parts = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const part = parts.get(key);
    if (part) part.push(item);
    else parts.set(key, [item]);
  }
  return [...parts.values()];
}

/** @param {number[]} axes */
function keyOn(axes) {
  return (/** @type {Row} */ row) => axes.map((axis) => row.job.values[axis]).join("\0");
}

/**
 * @param {Row} row
 * @param {number[]} axes
 */
function labelOn(row, axes) {
  return axes.map((axis) => row.job.values[axis]).join(":") || "all";
}

/**
 * @param {Row[]} rows of one dump
 * @param {{name: string, size: number, summary: string, setAside: Set<Row>}} group
 * @returns {Row}
 */
function combine(rows, { name, size, summary, setAside }) {
  const sound = rows.filter((row) => row.status === "ok");
  const members = sound.filter((row) => !setAside.has(row));
  const worst = Math.max(...rows.map((row) => STATUSES.indexOf(row.status)));
  // What could be read of damaged profiles is shown, if there is nothing better.
  const read = sound.length ? members : rows.filter((row) => row.values.some((it) => it !== null));
  const columns = rows[0].values.map((_, column) => {
    const values = read.map((row) => row.values[column]);
    return read.length && !values.includes(null) ? /** @type {number[]} */ (values) : null;
  });
  return {
    name,
    job: (members[0] ?? rows[0]).job,
    dump: rows[0].dump,
    status: members.length ? "ok" : STATUSES[worst] ?? "missing",
    isPartial: sound.length < size || members.some((row) => row.isPartial),
    n: members.length,
    values: columns.map((values) => values && summarize(summary, values)),
    sds: columns.map((values) => values && deviationOf(values)),
  };
}

/**
 * @param {Results} results
 * @param {{keyOf: (row: Row) => string, nameOf: (row: Row) => string, summary: string}} grouping
 * @param {{setAside: Set<Row>, uncommon: Set<Row>}} common
 */
function collapse(results, { keyOf, nameOf, summary }, { setAside, uncommon }) {
  return partition(results.rows, keyOf).flatMap((family) => {
    const name = nameOf(family[0]);
    const size = partition(family, (row) => row.name + keyOn(results.axes)(row)).length;
    const dumps = partition(family, (row) => row.dump);
    return dumps.filter((rows) => rows[0].dump || dumps.length === 1).map((rows) => {
      const group = combine(rows, { name, size, summary, setAside });
      group.isPartial = group.isPartial || rows.some((row) => uncommon.has(row));
      const lost = size - rows.filter((row) => row.status === "ok").length;
      if (lost) results.notes.add(`The group ${name} lost ${lost} of its ${size} members.`);
      return group;
    });
  });
}

/**
 * @param {Results} results
 * @param {Axis[]} axes
 * @param {number[]} repeats
 * @param {number[]} named
 * @returns {Results}
 */
function averageRepeats(results, axes, repeats, named) {
  const others = results.axes.filter((axis) => !repeats.includes(axis));
  // Names can't say which jobs are repeats along an axis from config.ini.
  const byName = repeats.every((axis) => !axes[axis].fromConfig);
  const keep = others.filter((axis) => !byName || !axes[axis].fromConfig || named.includes(axis));
  const keyOf = (/** @type {Row} */ row) => keyOn(keep)(row) + (byName ? row.job.experiment : "");
  const nameOf = (/** @type {Row} */ row) => (byName ? row.job.experiment : labelOn(row, keep));
  const none = { setAside: new Set(), uncommon: new Set() };
  const rows = collapse(results, { keyOf, nameOf, summary: "mean" }, none);
  const families = partition(results.rows, keyOf);
  const isAgreed = (/** @type {number} */ axis) =>
    families.every((family) => new Set(family.map(keyOn([axis])).filter(Boolean)).size < 2);
  return { ...results, rows, axes: others.filter(isAgreed), isGrouped: true, summary: "mean" };
}

/**
 * @param {Row} row
 * @param {Row} base
 * @param {boolean} byTotal
 * @returns {Row}
 */
function divide(row, base, byTotal) {
  const total = base.values.includes(null) ? null : sumOf(/** @type {number[]} */ (base.values));
  const divisors = base.values.map((value) => (byTotal ? total : value));
  /** @type {(values: Value[], size: (divisor: number) => number) => Value[]} */
  const over = (values, size) =>
    values.map((value, column) =>
      value === null || divisors[column] === null
        ? null
        : Number(value) / size(Number(divisors[column]))
    );
  const isPartial = row.isPartial || base.isPartial;
  return { ...row, isPartial, values: over(row.values, Number), sds: over(row.sds, Math.abs) };
}

/**
 * @param {Row} row
 * @param {Omit<Baseline, "byTotal">} baseline
 */
function isBaseline(row, { name, axis, value }) {
  return sameValue(row.job.values[axis] ?? (name === "dump" ? row.dump : row.name), value);
}

/**
 * @param {Results} results
 * @param {Axis[]} axes
 * @param {Baseline} baseline
 * @returns {Results}
 */
function normalize(results, axes, baseline) {
  const { name, axis, match, byTotal } = baseline;
  const usual = axis < 0 ? [] : results.axes.filter((it) => it !== axis && !axes[it].fromConfig);
  const keyOf = (/** @type {Row} */ row) =>
    `${keyOn(match ?? usual)(row)}\0${name === "dump" ? row.name : row.dump}`;
  /** @type {Map<string, Row>} */
  const bases = new Map();
  for (const row of results.rows) {
    if (!isBaseline(row, baseline)) continue;
    const rival = bases.get(keyOf(row));
    if (rival) throw new RangeError(`Both ${rival.name} and ${row.name} could be the baseline.`);
    bases.set(keyOf(row), row);
  }
  if (bases.size === 0) throw new RangeError("The filter leaves out the baseline.");

  const rows = results.rows.map((row) => {
    const base = bases.get(keyOf(row));
    if (row.status !== "ok") return row;
    if (base?.status === "ok") return divide(row, base, byTotal);
    results.notes.add(`${row.name} has no ratio, as its baseline is ${base?.status ?? "missing"}.`);
    const absent = row.values.map(() => null);
    return { ...row, status: "missing", n: 0, values: absent, sds: absent };
  });
  return { ...results, rows };
}

/**
 * Groups that stand side by side must be over the same members, as in common_set.c. Groups that
 * are linked by shared members form a circle, and circles don't affect each other.
 * @param {Results} results
 * @param {number[]} keep
 * @param {number[]} others the axes on which like members agree
 */
function findCommonSet(results, keep, others) {
  /** @type {{setAside: Set<Row>, uncommon: Set<Row>}} */
  const common = { setAside: new Set(), uncommon: new Set() };
  const sound = results.rows.filter((row) => others.length && row.status === "ok");
  const groupOf = keyOn(keep);
  for (const rows of partition(sound, (row) => row.dump)) {
    const links = new Map(rows.map((row) => [groupOf(row), groupOf(row)]));
    const circleOf = (/** @type {Row} */ row) => {
      let group = groupOf(row);
      while (links.get(group) !== group) group = links.get(group) ?? group;
      links.set(groupOf(row), group);
      return group;
    };
    const members = partition(rows, keyOn(others));
    for (const alike of members)
      for (const row of alike) links.set(circleOf(row), circleOf(alike[0]));

    for (const circle of partition(members, (alike) => circleOf(alike[0]))) {
      const size = new Set(circle.flat().map(groupOf)).size;
      const odd = circle.filter((alike) => new Set(alike.map(groupOf)).size < size);
      if (odd.length === 0) continue;
      for (const row of circle.flat()) common.uncommon.add(row);
      if (odd.length === circle.length) {
        results.notes.add("The groups have no member in common, so each is over its own.");
        continue;
      }
      for (const row of odd.flat()) common.setAside.add(row);
      for (const [row] of odd)
        results.notes.add(`Not every group has ${labelOn(row, others)}, so all leave it out.`);
    }
  }
  return common;
}

/**
 * @param {Results} results
 * @param {Axis[]} axes
 * @param {number[]} groupBy
 * @param {string} summary
 * @returns {Results}
 */
function summarizeGroups(results, axes, groupBy, summary) {
  const keep = results.axes.filter((axis) => groupBy.includes(axis));
  const members = partition(results.rows, (row) => row.name + keyOn(results.axes)(row));
  const groups = partition(results.rows, keyOn(keep));
  // Groups of one group each would only lose n and the spread.
  if (results.isGrouped && groups.length === members.length) return { ...results, axes: keep };
  // An axis with one value in each group describes the groups, and not their members. One with
  // another value in each row, such as a batch job's number, describes neither.
  const named = results.axes.filter((axis) => !axes[axis].fromConfig && !axes[axis].isRepeat);
  const count = (/** @type {number[]} */ some) => partition(results.rows, keyOn(some)).length;
  const nMembers = count([...keep, ...named]);
  const others = named.filter(
    (axis) => count([...keep, axis]) > groups.length && count([axis]) < nMembers
  );
  const nameOf = (/** @type {Row} */ row) => labelOn(row, keep);
  const common = findCommonSet(results, keep, others);
  const rows = collapse(results, { keyOf: keyOn(keep), nameOf, summary }, common);
  return { ...results, rows, axes: keep, isGrouped: true, summary };
}

/**
 * As in arrange.c: rows without a value go last, and so do the baselines if there are several.
 * @param {Results} results
 * @param {number} column
 * @param {number} sign
 * @param {Omit<Baseline, "byTotal"> | null} baseline
 * @returns {Results}
 */
function sortRows(results, column, sign, baseline) {
  const hasAxis = baseline && (baseline.axis < 0 || results.axes.includes(baseline.axis));
  const bases = new Set(hasAxis ? results.rows.filter((row) => isBaseline(row, baseline)) : []);
  const size = (/** @type {Row} */ row) => row.values[column] ?? NaN;
  const isBlank = (/** @type {Row} */ row) =>
    Number.isNaN(size(row)) || (bases.size > 1 && bases.has(row));
  const ranked = results.rows.filter((row) => !isBlank(row));
  ranked.sort((a, b) => sign * Number(sumOf([size(a), -size(b)])) || 0);
  return { ...results, rows: [...ranked, ...results.rows.filter(isBlank)] };
}

/**
 * Throws a RangeError that says why, if the baseline can't be found.
 * @param {Results} runs
 * @param {Axis[]} axes
 * @param {Shaping} shaping
 */
function shape(runs, axes, { eachRepeat, baseline, groupBy, summary }) {
  const named = [...(groupBy ?? []), baseline?.axis ?? -1, ...(baseline?.match ?? [])];
  const repeats = runs.axes.filter((it) => !eachRepeat && axes[it].isRepeat && !named.includes(it));
  const others = runs.axes.filter((axis) => !repeats.includes(axis));
  // If the repeats are all that the groups collapse, they are the members of those groups.
  const groupsAreOfRepeats = !!groupBy && !baseline
    && others.every((axis) => axes[axis].fromConfig || groupBy.includes(axis))
    && partition(runs.rows, keyOn(groupBy)).length === partition(runs.rows, keyOn(others)).length;

  let results = runs;
  if (repeats.length && !groupsAreOfRepeats)
    results = averageRepeats(results, axes, repeats, named);
  if (baseline) results = normalize(results, axes, baseline);
  if (baseline && groupBy && baseline.axis >= 0 && !groupBy.includes(baseline.axis))
    results.notes.add("The groups include the baselines, whose ratios are 1.");
  return groupBy ? summarizeGroups(results, axes, groupBy, summary) : results;
}
