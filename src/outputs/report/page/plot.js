// Points with their intervals, in a frame with two scales.
import { seriesCount } from "./constants.js";
import { shortened, showTip, svg, tipped, widthOf } from "./dom.js";
import { roveAmong } from "./keys.js";
import { clamp } from "./numbers.js";

/** Series differ in shape and dash as well as colour, so that they read in grey. */
const shapes = [
  "M-4.5 0a4.5 4.5 0 0 0 9 0a4.5 4.5 0 0 0-9 0z",
  "M-4-4h8v8h-8z",
  "M0-5.5l5 9h-10z",
  "M0-5.5L5.5 0 0 5.5-5.5 0z",
  "M0 5.5l5-9h-10z",
];
const dashes = ["none", "7 4", "2 3"];
const pickingReach = 36;

/** @param {string} text @param {number} index @returns {LegendItem} */
export function seriesItem(text, index, joined = true) {
  const swatch = () =>
    svg(
      "g",
      { class: "series", color: `var(--colour-${index % seriesCount})` },
      joined && svg("polyline", { points: "0,6 30,6", "stroke-dasharray": dashes[index % 3] }),
      svg("path", { class: "point", d: shapes[index % 5], transform: "translate(15 6)" }),
    );
  return { text, width: 30, swatch };
}

/** Where values go in the drawing. @typedef {{x: (value: number) => number, y: (value: number) => number}} Placing */

/** Lines with caps, so that an interval shows however narrow it is. One that leaves the scale ends in an arrow. @param {Point} point @param {Plot} plot @param {Placing} placing */
function intervalPath({ x: across, y: up, xRange = [], yRange = [] }, plot, { x, y }) {
  const upright = yRange.map((end) => {
    const back = end < up ? -6 : 6;
    const tip = plot.up.shows?.(end) ? "m-7 0h14" : `m-4 ${back}l4 ${-back}l4 ${back}`;
    return `M${x(across)} ${y(up)}V${y(end)}${tip}`;
  });
  const level = xRange.map((end) => {
    const back = end < across ? 6 : -6;
    const tip = plot.across.shows?.(end) ? "m0-7v14" : `m${back}-4l${-back} 4l${back} 4`;
    return `M${x(across)} ${y(up)}H${x(end)}${tip}`;
  });
  return [...upright, ...level].join("");
}

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

/** Finds each label a spot beside its point within the frame, that no point or other label has taken. @param {Box} box @param {{x: number, y: number}[]} points */
function labeller(box, points) {
  const taken = points.map(({ x, y }) => [x - 5, x + 5, y + 4]);
  /** @param {string | undefined} text @param {number} x @param {number} y */
  return (text, x, y) => {
    if (!text) return undefined;
    const width = widthOf(text, 11);
    const spots = [-8, 16, 4, -20].flatMap((down) => [x + 11, x - 11 - width].map((left) => [left, y + down]));
    const spot = spots.find(
      ([left, base]) =>
        left > box.left &&
        left + width < box.right + 10 &&
        base > box.top &&
        base < box.bottom + 5 &&
        !taken.some(([from, to, other]) => from < left + width && left < to && Math.abs(other - base) < 12),
    );
    if (spot) taken.push([spot[0], spot[0] + width, spot[1]]);
    return spot && svg("text", { class: "label", x: spot[0], y: spot[1] }, text);
  };
}

/** In a crowd a name gives way, and a verdict or caution that does is owned up to. @param {{x: number, y: number, point: Point}[]} marks @param {Box} box */
function drawLabels(marks, box) {
  const place = labeller(box, marks);
  /** @type {(SVGElement | undefined)[]} */
  const labels = [];
  // The best settings choose their spots first.
  for (const [index, { x, y, point }] of [...marks.entries()].sort(
    (a, b) => Number(b[1].point.unbeaten ?? 0) - Number(a[1].point.unbeaten ?? 0),
  )) {
    const { name = "", label = "" } = point;
    labels[index] = place(`${name} ${label}`.trim(), x, y) ?? place(label, x, y);
  }
  const hidden = marks.filter(({ point }, index) => point.label && !labels[index]).length;
  const remark = `No room for the signs of ${hidden} of the points: see the CSV.`;
  return { labels, omission: hidden > 0 && svg("text", { class: "tick left-out", y: box.bottom + 56 }, remark) };
}

/** A click or a hover near a point counts as on it. @param {SVGElement} drawing @param {{x: number, y: number, point: Point}[]} marks */
function pickNearest(drawing, marks) {
  /** @param {MouseEvent} event */
  const nearest = ({ clientX, clientY }) => {
    const toScreen = /** @type {SVGSVGElement} */ (drawing).getScreenCTM() ?? undefined;
    const distances = marks.map(({ x, y }) => {
      const spot = new DOMPoint(x, y).matrixTransform(toScreen);
      return Math.hypot(spot.x - clientX, spot.y - clientY);
    });
    const least = distances.reduce((a, b) => Math.min(a, b), pickingReach);
    return marks[distances.indexOf(least)]?.point;
  };
  drawing.onclick = (event) => nearest(event)?.pick?.();
  drawing.onpointermove = (event) => showTip(nearest(event)?.text ?? "", event.clientX, event.clientY);
  drawing.onpointerleave = () => showTip("");
}

/** @param {Plot} plot @param {Placing} placing @param {Box} box */
function drawAxes({ across, up }, { x, y }, box) {
  let free = 0;
  const below = across.marks.flatMap(([value, whole]) => {
    const text = shortened(whole, 130);
    const half = widthOf(text) / 2;
    const centre = Math.min(x(value), box.right + 8 - half);
    if (centre - half < free) return [];
    free = centre + half + 8;
    return [
      svg("line", { x1: x(value), x2: x(value), y1: box.bottom, y2: box.bottom + 5 }),
      svg("text", { class: "tick", x: centre, y: box.bottom + 19, "text-anchor": "middle" }, text),
    ];
  });
  /** @param {PlotAxis} axis @param {number} room */
  const titleOf = ({ title, isLog }, room) => shortened(isLog ? `${title} (log scale)` : title, room);
  return [
    ...up.marks.flatMap(([value, text]) => [
      svg("line", { x1: box.left, x2: box.right, y1: y(value), y2: y(value) }),
      svg("text", { class: "tick", x: box.left - 6, y: y(value) + 4, "text-anchor": "end" }, text),
    ]),
    ...below,
    svg(
      "text",
      { x: (box.left + box.right) / 2, y: box.bottom + 38, "text-anchor": "middle" },
      titleOf(across, box.right - box.left + 16),
    ),
    svg("text", { y: box.top - 14 }, titleOf(up, box.right)),
    up.target !== undefined && svg("path", { class: "target", d: `M${box.left} ${y(up.target)}H${box.right}` }),
    across.target !== undefined && svg("path", { class: "target", d: `M${x(across.target)} ${box.top}V${box.bottom}` }),
  ];
}

/** @param {Plot} plot */
export function drawPlot(plot) {
  const { title, across, up, series, joined, height = 250 } = plot;
  const width = Math.min(plot.width, innerWidth - 40);
  const top = title ? 48 : 28;
  const box = {
    left: Math.max(...up.marks.map(([, text]) => widthOf(text)), 0) + 10,
    right: width - 10,
    top,
    bottom: top + height,
  };
  /** @type {Placing} */
  const placing = {
    x: (value) => box.left + 14 + clamp(across.place(value), 0, 1) * (box.right - box.left - 28),
    y: (value) => box.bottom - clamp(up.place(value), 0, 1) * (box.bottom - box.top),
  };
  const marks = series.map((points, index) =>
    points.map((point) => {
      const [x, y] = [placing.x(point.x), placing.y(point.y)];
      const element = svg("path", {
        class: point.hollow ? "point hollow" : "point",
        d: shapes[index % 5],
        transform: `translate(${x} ${y})${point.pick ? "" : " scale(0.5)"}`,
        ...(point.pick && { role: "button", "data-cell": point.cell, ...tipped(point.text) }),
      });
      return { x, y, point, element, pick: () => point.pick?.() };
    }),
  );
  const all = marks.flat();
  const pickable = all.filter(({ point }) => point.pick);
  const { labels, omission } = drawLabels(all, box);
  const drawing = svg(
    "svg",
    { class: "plot", width, viewBox: `0 0 ${width} ${box.bottom + (omission ? 62 : 46)}` },
    title && svg("text", { class: "title", y: 13 }, shortened(title, 0.85 * width)),
    ...drawAxes(plot, placing, box),
    ...(plot.others ?? []).map((points) =>
      svg("polyline", { class: "other", points: points.map(({ x, y }) => [placing.x(x), placing.y(y)]).join(" ") }),
    ),
    ...marks.map((own, index) =>
      svg(
        "g",
        { class: "series", color: `var(--colour-${index % seriesCount})` },
        joined &&
          svg("polyline", { points: own.map(({ x, y }) => [x, y]).join(" "), "stroke-dasharray": dashes[index % 3] }),
        svg("path", { class: "interval", d: own.map(({ point }) => intervalPath(point, plot, placing)).join("") }),
        ...(plot.bare ? [] : own.map(({ element }) => element)),
      ),
    ),
    ...all.map(({ x, y, point }) => point.unbeaten && svg("circle", { class: "unbeaten", cx: x, cy: y, r: 9 })),
    ...labels,
    omission,
  );
  const faint = (plot.others ?? []).flat().map((point) => ({ x: placing.x(point.x), y: placing.y(point.y), point }));
  pickNearest(drawing, [...all, ...faint]);
  roveAmong(drawing, pickable);
  return drawing;
}
