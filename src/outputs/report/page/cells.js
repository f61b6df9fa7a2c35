// A sweep's cells: which values each has, and what it found, in words.
import { outcomeSigns } from "./constants.js";
import { counted, formatMetric, formatRange, short } from "./numbers.js";
import { choose } from "./view.js";

/** How far apart two neighbours on an axis are among the cells. @param {Sweep} sweep @param {Axis} axis */
export function stride({ axes }, axis) {
  return axes.slice(axes.indexOf(axis) + 1).reduce((product, { labels }) => product * labels.length, 1);
}

/** @param {Sweep} sweep @param {Axis} axis @param {number} cell */
export function placeOf(sweep, axis, cell) {
  return Math.floor(cell / stride(sweep, axis)) % axis.labels.length;
}

/** @param {Sweep} sweep @param {Metric} metric @param {number} cell */
function describeValue({ cells }, metric, cell) {
  const [mean, low, high] = metric.cells[cell];
  if (mean === null) return `${metric.label}: no value`;
  if (metric.rare && mean === 0) {
    const assumed = metric.ofTime || metric.isTime ? `, if an unseen gap lasts at most ${cells[cell].longestGap}` : "";
    return `${metric.label}: none seen${high === null ? "" : `; at 95%, at most ${formatMetric(metric, high)}${assumed}`}`;
  }
  const bounds =
    low === null
      ? ""
      : ` (95%: ${high === null ? `${formatMetric(metric, low)} to ?` : formatRange(metric, low, high)})`;
  return `${metric.label}: mean ${metric.ofTime ? `${short(mean)}, or ` : ""}${formatMetric(metric, mean)}${bounds}`;
}

/** It is shown only beside a target's own metric. @param {Sweep} sweep @param {Metric[]} metrics @param {number} cell */
function outcomeBeside({ cells, targets }, metrics, cell) {
  return metrics.some(({ name }) => targets.some(({ metric }) => metric === name)) ? cells[cell].outcome : null;
}

/** @param {Sweep} sweep @param {Metric[]} metrics @param {number} cell */
export function describeCell(sweep, metrics, cell) {
  const { runs, failed, unstabilized, cautions } = sweep.cells[cell];
  const outcome = outcomeBeside(sweep, metrics, cell);
  const counts = [
    counted(runs, "run"),
    failed && `${failed} failed`,
    unstabilized && `${unstabilized} never stabilized`,
    outcome && `${sweep.targets.length > 1 ? "the targets together:" : "target"} ${outcome}`,
  ];
  return [
    sweep.axes.map((axis) => `${axis.key} = ${axis.labels[placeOf(sweep, axis, cell)]}`).join(", "),
    ...metrics.map((metric) => describeValue(sweep, metric, cell)),
    counts.filter(Boolean).join(", "),
    ...cautions.map((caution) => `Caution: ${caution}`),
  ]
    .join("\n")
    .trim();
}

/** What every figure shows of a cell. @param {Sweep} sweep @param {Metric[]} metrics @param {number} cell */
export function cellMark(sweep, metrics, cell) {
  const { cautions, unstabilized } = sweep.cells[cell];
  const outcome = outcomeBeside(sweep, metrics, cell);
  return {
    cell,
    label: (outcome ? outcomeSigns[outcome] : "") + (unstabilized > 0 ? "*" : "") + (cautions.length > 0 ? "!" : ""),
    text: describeCell(sweep, metrics, cell),
    pick: () => choose({ cell }),
  };
}

/** A row for every cell, in the units of cells.csv. @param {Sweep} sweep @param {Metric[]} metrics @returns {Cell[][]} */
export function cellTable(sweep, metrics) {
  const figures = metrics.flatMap(({ name }) => ["mean", "low", "high"].map((part) => `${name}_${part}`));
  return [
    [...sweep.axes.map(({ key }) => key), "runs", "failed", "never_stabilized", ...figures, "target", "caution"],
    ...sweep.cells.map(({ runs, failed, unstabilized, cautions }, cell) => [
      ...sweep.axes.map((axis) => axis.labels[placeOf(sweep, axis, cell)]),
      runs,
      failed,
      unstabilized,
      ...metrics.flatMap(({ cells }) => cells[cell].slice(0, 3)),
      outcomeBeside(sweep, metrics, cell),
      cautions.join("; "),
    ]),
  ];
}
