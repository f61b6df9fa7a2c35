// Points with their intervals, in a frame with two scales.
import { shortened, showTip, svg, tipped, widthOf } from "./dom.js";
import { roveAmong } from "./keys.js";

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
      { class: "series", color: `var(--colour-${index % 6})` },
      joined && svg("polyline", { points: "0,6 30,6", "stroke-dasharray": dashes[index % 3] }),
      svg("path", { class: "point", d: shapes[index % 5], transform: "translate(15 6)" }),
    );
  return { text, width: 30, swatch };
}

/** Where values go in the drawing. @typedef {{x: (value: number) => number, y: (value: number) => number}} Placing */

/** Lines with caps, so that an interval shows however narrow it is. @param {Point} point @param {Placing} placing */
function intervalPath({ x: across, y: up, xRange, yRange }, { x, y }) {
  const upright = yRange?.map((end) => `M${x(across) - 7} ${y(end)}h14M${x(across)} ${y(up)}V${y(end)}`) ?? [];
  const level = xRange?.map((end) => `M${x(end)} ${y(up) - 7}v14M${x(across)} ${y(up)}H${x(end)}`) ?? [];
  return [...upright, ...level].join("");
}

/** Finds each label a spot beside its point that no point or other label has taken. @param {number} right @param {{x: number, y: number}[]} points */
function labeller(right, points) {
  const taken = points.map(({ x, y }) => [x - 5, x + 5, y + 4]);
  /** @param {string | undefined} text @param {number} x @param {number} y */
  return (text, x, y) => {
    if (!text) return undefined;
    const width = widthOf(text, 11);
    const spots = [-8, 16, 4].flatMap((down) => [x + 9, x - 9 - width].map((left) => [left, y + down]));
    const spot = spots.find(
      ([left, base]) =>
        left > 0 &&
        left + width < right &&
        !taken.some(([from, to, other]) => from < left + width && left < to && Math.abs(other - base) < 12),
    );
    if (spot) taken.push([spot[0], spot[0] + width, spot[1]]);
    return spot && svg("text", { class: "label", x: spot[0], y: spot[1] }, text);
  };
}

/** In a crowd a name gives way, and a verdict or caution that does is owned up to. @param {{x: number, y: number, point: Point}[]} marks @param {number} right @param {number} foot */
function drawLabels(marks, right, foot) {
  const place = labeller(right, marks);
  const labels = marks.map(
    ({ x, y, point: { name = "", label = "" } }) => place(`${name} ${label}`.trim(), x, y) ?? place(label, x, y),
  );
  const hidden = marks.filter(({ point }, index) => point.label && !labels[index]).length;
  const remark = `No room for the signs of ${hidden} of the points: see the CSV.`;
  return { labels, omission: hidden > 0 && svg("text", { class: "tick left-out", y: foot }, remark) };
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

/** @param {Plot} plot @param {Placing} placing @param {{left: number, right: number, top: number, bottom: number}} box */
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
  /** @param {number} share */
  const inside = (share) => Math.max(0, Math.min(1, share));
  /** @type {Placing} */
  const placing = {
    x: (value) => box.left + 14 + inside(across.place(value)) * (box.right - box.left - 28),
    y: (value) => box.bottom - inside(up.place(value)) * (box.bottom - box.top),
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
  const { labels, omission } = drawLabels(marks.flat(), width, box.bottom + 56);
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
        { class: "series", color: `var(--colour-${index % 6})` },
        joined &&
          svg("polyline", { points: own.map(({ x, y }) => [x, y]).join(" "), "stroke-dasharray": dashes[index % 3] }),
        svg("path", { class: "interval", d: own.map(({ point }) => intervalPath(point, placing)).join("") }),
        ...(plot.bare ? [] : own.map(({ element }) => element)),
      ),
    ),
    ...labels,
    omission,
  );
  pickNearest(drawing, marks.flat());
  roveAmong(
    drawing,
    marks.flat().filter(({ point }) => point.pick),
  );
  return drawing;
}
