// One metric over two keys, as coloured squares that can be chosen.
import { darkShare, ramps } from "./constants.js";
import { shortened, svg, tipped, widthOf } from "./dom.js";
import { roveAmong } from "./keys.js";
import { remark } from "./legend.js";
import { formatMetric, range } from "./numbers.js";
import { sortedPlaces } from "./scales.js";

const squareHeight = 38;

/** @param {number[]} ramp @param {number} share */
function colourAlong(ramp, share) {
  const along = share * (ramp.length - 1);
  const stop = Math.min(Math.floor(along), ramp.length - 2);
  const parts = [16, 8, 0].map((shift) => {
    const [from, to] = [stop, stop + 1].map((index) => (ramp[index] >> shift) & 255);
    return Math.round(from + (to - from) * (along - stop));
  });
  return `rgb(${parts})`;
}

/** One scale for every panel. @param {Metric} metric @param {boolean} isLog */
export function heatScale(metric, isLog) {
  const ramp = metric.moreIsBetter ? ramps.good : ramps.harm;
  const values = metric.cells.flatMap(([mean]) =>
    mean === null || (mean === 0 && (isLog || metric.rare)) ? [] : mean,
  );
  const [least, most] = [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), 0)];
  const measure = isLog ? Math.log10 : Number;
  /** @type {LegendItem[]} */
  const items = [];
  if (values.length > 0)
    items.push({
      text: `${formatMetric(metric, least)} to ${formatMetric(metric, most)}${isLog ? " (log scale)" : ""}`,
      width: 100,
      swatch: () =>
        svg(
          "g",
          {},
          ...range(20).map((step) =>
            svg("rect", { x: 5 * step, width: 5.5, height: 12, fill: colourAlong(ramp, step / 19) }),
          ),
        ),
    });
  if (metric.rare) items.push(remark("“none” means that none occurred, which is no proof"));
  return {
    items,
    /** @param {number} value */
    look(value) {
      const share =
        most > least ? Math.max(0, (measure(value) - measure(least)) / (measure(most) - measure(least))) : 0.5;
      return { paint: colourAlong(ramp, share), ink: share > darkShare ? "#fff" : "#111" };
    },
  };
}

/**
 * @param {Metric} metric @param {ReturnType<typeof heatScale>} scale @param {Axis} across @param {Axis} up @param {Facet} facet
 * @param {number} room The width to fill. With many columns it takes more.
 */
export function drawHeatMap(metric, scale, across, up, { title, at }, room) {
  const [columns, rows] = [sortedPlaces(across), sortedPlaces(up).reverse()];
  const left = Math.min(140, Math.max(...up.labels.map((label) => widthOf(label)))) + 10;
  const narrowest = Math.max(
    metric.isTime || metric.ofTime ? 62 : 54,
    ...across.labels.map((label) => Math.min(110, widthOf(label) + 8)),
  );
  const pitch = Math.max(narrowest, Math.min(120, (Math.min(room, innerWidth - 40) - left) / columns.length));
  const [top, width] = [title ? 42 : 22, Math.max(260, left + pitch * columns.length)];
  const bottom = top + squareHeight * rows.length;

  const squares = rows.flatMap((row, down) =>
    columns.map((column, along) => {
      const { cell, label, text, pick } = at(column, row);
      const [mean] = metric.cells[cell];
      const blank = mean === null || (metric.rare && mean === 0);
      const { paint, ink } = blank ? { paint: "var(--paper)", ink: "var(--soft)" } : scale.look(mean);
      const [value, per = ""] = (mean === null ? "–" : blank ? "none" : formatMetric(metric, mean)).split(/ (?=a )/);
      const lines = [value, `${per} ${label}`.trim()].filter(Boolean);
      const [x, y] = [left + pitch * along, top + squareHeight * down];
      const element = svg(
        "g",
        {
          id: `cell-${cell}`,
          class: blank ? "square blank" : "square",
          role: "button",
          "data-cell": cell,
          transform: `translate(${x} ${y})`,
          ...tipped(text, pick),
        },
        svg("rect", { x: 1.5, y: 1.5, width: pitch - 3, height: squareHeight - 3, rx: 3, fill: paint }),
        ...lines.map((line, index) =>
          svg("text", { x: pitch / 2, y: 29 - 6 * lines.length + 13 * index, style: `fill: ${ink}` }, line),
        ),
      );
      return { element, x, y, pick };
    }),
  );
  const drawing = svg(
    "svg",
    { class: "heat", width, viewBox: `0 0 ${width} ${bottom + 42}` },
    title && svg("text", { class: "title", y: 13 }, shortened(title, 0.85 * width)),
    svg("text", { y: top - 8 }, up.key),
    ...rows.map((row, down) =>
      svg(
        "text",
        { class: "row", x: left - 6, y: top + squareHeight * (down + 0.5) + 4 },
        shortened(up.labels[row], 140),
      ),
    ),
    ...columns.map((column, along) =>
      svg(
        "text",
        { class: "column", x: left + pitch * (along + 0.5), y: bottom + 16 },
        shortened(across.labels[column], pitch - 4),
      ),
    ),
    svg("text", { x: (left + width) / 2, y: bottom + 35, "text-anchor": "middle" }, across.key),
    ...squares.map(({ element }) => element),
  );
  roveAmong(drawing, squares);
  return drawing;
}
