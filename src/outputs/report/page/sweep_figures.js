// A sweep's figures: one metric over two keys, and against another metric.

import { cellMark, cellTable, placeOf, stride } from "./cells.js";
import { openIntervalRoom, outcomeKey } from "./constants.js";
import { html, svg } from "./dom.js";
import { figureSection } from "./figure.js";
import { drawHeatMap, heatScale } from "./heat_map.js";
import { remark } from "./legend.js";
import { range } from "./numbers.js";
import { drawPlot, seriesItem } from "./plot.js";
import { keyScale, sortedPlaces, valueScale } from "./scales.js";
import { chosen, chosenPlace, menu } from "./view.js";

const mostPanels = 12;
const mostNamedPoints = 12;
const scaleKinds = ["auto", "linear", "log"];

/** Quantities that really vary make the best axes; what the reader names goes before them. @param {Axis[]} axes */
function arrange(axes) {
  /** @param {Axis} axis */
  const rank = ({ labels, numbers }) => (labels.length === 1 ? 2 : Number(numbers.length === 0));
  const rest = [...axes].sort((a, b) => rank(a) - rank(b));
  /** @param {string} key @returns {Axis | undefined} */
  const take = (key) => {
    const place = rest.findIndex((axis) => axis.key === chosen(key, ""));
    return rest.splice(Math.max(0, place), 1)[0];
  };
  const [across, up] = [take("x"), take("y")];
  return { across, up, split: rest[0]?.labels.length <= mostPanels ? rest.shift() : undefined, fixed: rest };
}

/** Of a key that no figure has room for. @param {Axis} axis */
function fixedPlace(axis) {
  return chosenPlace(`at.${axis.key}`, axis.labels);
}

/** @param {Sweep} sweep @param {Metric[]} metrics @param {ReturnType<typeof arrange>} layout @returns {Facet[]} */
function facetsOf(sweep, metrics, { across, up, split, fixed }) {
  /** @param {Axis | undefined} axis @param {number} place */
  const offset = (axis, place) => (axis ? place * stride(sweep, axis) : 0);
  const base = fixed.reduce((sum, axis) => sum + offset(axis, fixedPlace(axis)), 0);
  return (split ? sortedPlaces(split) : [0]).map((panel) => ({
    title: split ? `${split.key} = ${split.labels[panel]}` : "",
    at: (x, y) => cellMark(sweep, metrics, base + offset(across, x) + offset(up, y) + offset(split, panel)),
  }));
}

/** @param {string} key @param {Metric[]} metrics @param {Metric} current */
function metricMenu(key, metrics, current) {
  /** @type {[string, string][]} */
  const options = metrics.map(({ name, label }) => [name, label]);
  return menu(key, key, options, current.name);
}

/** It takes in the means, their upper bounds and the target. @param {Sweep} sweep @param {Metric} metric @param {string} key Of its menu. @returns {PlotAxis} */
function metricAxis({ targets }, metric, key, mostMarks = 7) {
  const aim = targets.find((target) => target.metric === metric.name)?.value;
  const values = metric.cells.flatMap(([mean, low, high]) =>
    mean === null
      ? []
      : [
          mean,
          high ?? (low === null ? mean : openIntervalRoom * mean),
          ...(low !== null && (low === 0 || 30 * low > mean) ? [low] : []),
        ],
  );
  const scale = valueScale(metric, aim === undefined ? values : [...values, aim], chosen(key, "auto"), mostMarks);
  return { ...scale, title: `mean ${metric.label}`, target: aim };
}

/** @param {Metric} metric @param {number} cell */
function estimateOf(metric, cell) {
  const [mean, low, high] = metric.cells[cell];
  const bounds = mean === null || (high ?? low) === null ? undefined : [low ?? mean, high ?? Infinity];
  return { mean, bounds, unseen: metric.rare && mean === 0 };
}

/** How to read the marks. @param {Sweep} sweep @param {Metric[]} plotted Those with an axis. @param {Axis[]} fixed */
function notes({ targets, targetWords, cells }, plotted, fixed) {
  const line = () => svg("path", { class: "target", d: "M0 6h26" });
  const hasLine = targets.some(({ metric }) => plotted.some(({ name }) => name === metric));
  return [
    fixed.length > 0 && remark(fixed.map((axis) => `${axis.key} = ${axis.labels[fixedPlace(axis)]}`).join(", ")),
    plotted.length > 0 && remark("A point is a mean, and its bars are a 95% interval."),
    plotted.some(({ rare }) => rare) && remark("A hollow one means that none occurred."),
    hasLine && { text: "target", width: 26, swatch: line },
    targets.length > 0 && remark(`${targetWords}: ${outcomeKey}`),
    cells.some(({ unstabilized }) => unstabilized > 0) && remark("* has runs that never stabilized"),
    cells.some(({ cautions }) => cautions.length > 0) && remark("! has a caution"),
  ].flatMap((item) => item || []);
}

/** @param {Axis | undefined} up @param {boolean} joined */
function seriesItems(up, joined) {
  return up ? sortedPlaces(up).map((place, index) => seriesItem(`${up.key} = ${up.labels[place]}`, index, joined)) : [];
}

/** @param {Sweep} sweep @param {Metric} metric @param {ReturnType<typeof arrange>} layout @param {Axis} across */
function overKeys(sweep, metric, layout, across) {
  const { up, fixed } = layout;
  const facets = facetsOf(sweep, [metric], layout);
  const width = facets.length > 1 ? 560 : 760;
  const table = () => cellTable(sweep, [metric]);
  const height = metricAxis(sweep, metric, "scale");
  const colours = heatScale(metric, height.isLog);
  /** @param {Facet} facet @param {number} row @returns {Point[]} */
  const curve = ({ at }, row) =>
    sortedPlaces(across).flatMap((x) => {
      const mark = at(x, row);
      const { mean, bounds, unseen } = estimateOf(metric, mark.cell);
      return mean === null ? [] : { ...mark, x, y: mean, yRange: bounds, hollow: unseen };
    });
  return [
    up &&
      figureSection({
        name: "heat",
        title: `Heat map: mean ${metric.label}`,
        items: [...colours.items, ...notes(sweep, [], fixed)],
        drawings: () => facets.map((facet) => drawHeatMap(metric, colours, across, up, facet, width)),
        table,
      }),
    figureSection(
      {
        name: "curves",
        title: `Curves: mean ${metric.label}`,
        items: [...seriesItems(up, true), ...notes(sweep, [metric], fixed)],
        drawings: () =>
          facets.map((facet) =>
            drawPlot({
              title: facet.title,
              width,
              across: { ...keyScale(across, chosen("x-scale", "auto")), title: across.key },
              up: height,
              series: (up ? sortedPlaces(up) : [0]).map((row) => curve(facet, row)),
              joined: true,
            }),
          ),
        table,
      },
      across.numbers.length > 1 && menu("x-scale", "scale across", scaleKinds),
    ),
  ];
}

/** The metric that the trade-off sets against the chosen one. @param {Sweep} sweep @param {Metric} metric @returns {Metric | undefined} */
export function opposedMetric(sweep, metric) {
  const others = sweep.metrics.filter((other) => other !== metric);
  const lives = others.find(({ name }) => name === "battery_life_s")?.cells;
  const battery = lives?.every(([mean]) => mean !== null) ? "battery_life_s" : "lowest_charge";
  const aims = sweep.targets.length > 1 ? sweep.targets.map((target) => target.metric) : [];
  const wanted = [chosen("against", ""), sweep.against, sweep.metric, ...aims, battery, "messages_sent"];
  return wanted.flatMap((name) => others.find((each) => each.name === name) ?? [])[0] ?? others[0];
}

/** The cells than which no other is as good by both metrics and better by one. @param {Metric[]} metrics */
function unbeatenCells(metrics) {
  const costs = metrics[0].cells
    .map((_, cell) => [
      ...metrics.map(({ cells, moreIsBetter }) => (cells[cell][0] ?? NaN) * (moreIsBetter ? -1 : 1)),
      cell,
    ])
    .filter(([one, other]) => !Number.isNaN(one + other))
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  /** @type {number[][]} */
  const best = [];
  for (const cost of costs) {
    const [one, other] = best.at(-1) ?? [NaN, Infinity];
    if (cost[1] < other || (cost[0] === one && cost[1] === other)) best.push(cost);
  }
  return new Set(best.map(([, , cell]) => cell));
}

/** @param {Sweep} sweep @param {Axis[]} named The keys in a point's label. @param {number} drawn @returns {LegendItem[]} */
function tradeOffKey({ best, cells }, named, drawn) {
  const ring = () => svg("circle", { class: "unbeaten", cx: 8, cy: 6, r: 7 });
  return [
    named.length > 0 && remark(`A label gives ${named.map(({ key }) => key).join(", ")}.`),
    { text: "no other setting is better in both", width: 16, swatch: ring },
    best !== null && remark("★ is the one that the decision names"),
    drawn < cells.length && remark(`Only ${drawn} of the ${cells.length} settings have both values.`),
  ].flatMap((item) => item || []);
}

/** Every cell, by two metrics. @param {Sweep} sweep @param {Metric} metric @param {Axis | undefined} up The key that colours them. */
function tradeOff(sweep, metric, up) {
  const others = sweep.metrics.filter((other) => other !== metric);
  const other = opposedMetric(sweep, metric);
  if (!other) return undefined;
  const unbeaten = unbeatenCells([metric, other]);
  const varied = sweep.axes.filter((axis) => axis.labels.length > 1);
  /** @param {number} cell @returns {Point[]} */
  const point = (cell) => {
    const [x, y] = [estimateOf(other, cell), estimateOf(metric, cell)];
    if (x.mean === null || y.mean === null) return [];
    const mark = cellMark(sweep, [metric, other], cell);
    const isNamed = sweep.cells.length <= mostNamedPoints || unbeaten.has(cell);
    const name = isNamed ? varied.map((axis) => axis.labels[placeOf(sweep, axis, cell)]).join(", ") : "";
    const label = mark.label + (cell === sweep.best ? "★" : "");
    const place = { x: x.mean, y: y.mean, xRange: x.bounds, yRange: y.bounds };
    return [{ ...mark, ...place, name, label, hollow: x.unseen || y.unseen, unbeaten: unbeaten.has(cell) }];
  };
  const series = (up ? sortedPlaces(up) : [0]).map((row) =>
    range(sweep.cells.length)
      .filter((cell) => !up || placeOf(sweep, up, cell) === row)
      .flatMap(point),
  );
  return figureSection(
    {
      name: "trade-off",
      title: `Trade-off: ${metric.label} against ${other.label}`,
      items: [
        ...seriesItems(up, false),
        ...tradeOffKey(sweep, varied, series.flat().length),
        ...notes(sweep, [metric, other], []),
      ],
      drawings: () => [
        drawPlot({
          title: "",
          width: 760,
          height: sweep.cells.length > 12 ? 420 : 250,
          across: metricAxis(sweep, other, "against-scale"),
          up: metricAxis(sweep, metric, "scale"),
          series,
          joined: false,
        }),
      ],
      table: () => cellTable(sweep, [metric, other]),
    },
    metricMenu("against", others, other),
    menu("against-scale", "scale across", scaleKinds),
  );
}

/** @param {Sweep} sweep @param {Metric} metric */
export function sweepFigures(sweep, metric) {
  const layout = arrange(sweep.axes);
  const { across, up, fixed } = layout;
  const keys = sweep.axes.map(({ key }) => key);
  const otherKeys = keys.filter((key) => key !== across?.key);
  const controls = html(
    "div",
    { class: "controls" },
    metricMenu("metric", sweep.metrics, metric),
    across && menu("scale", "its scale", scaleKinds),
    across && up && menu("x", "across", keys, across.key),
    up && menu("y", "up, and a curve for each", otherKeys, up.key),
    ...fixed.map((axis) => menu(`at.${axis.key}`, axis.key, [...axis.labels.entries()], fixedPlace(axis))),
  );
  return across ? [controls, ...overKeys(sweep, metric, layout, across), tradeOff(sweep, metric, up)] : [controls];
}
