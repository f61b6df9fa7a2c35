// Where things are on the timeline's canvas.
import { widthOf } from "./dom.js";
import { fails } from "./frames.js";
import { splitLanes, usualLanes } from "./lanes.js";
import { bisect, clamp, longUnit, seconds, ticks } from "./numbers.js";
import { realNode, stopsAt } from "./site.js";

export const axisHeight = 38;
export const countsHeight = 44;
const headingHeight = 21;
const tallestLane = 34;

/** @type {WeakMap<Run, number>} */
const nameWidths = new WeakMap();

/** @param {Run} run */
function widthOfNames(run) {
  const longest = () => [...(run.algorithm.site?.names ?? [])].sort((a, b) => b.length - a.length).slice(0, 20);
  const sharing = usualLanes(run).lanes.some(({ nodes }) => nodes.length > 1) ? 36 : 0;
  if (!nameWidths.has(run)) nameWidths.set(run, Math.max(0, ...longest().map((name) => widthOf(name) + sharing)));
  return nameWidths.get(run) ?? 0;
}

/** @param {Lane[]} lanes */
function countNodeLanes(lanes) {
  return lanes.filter(({ heading }) => !heading).length;
}

/** @param {Run} run @param {Detail[]} details @param {{from: number, to: number}} window @param {number} top @param {number} lanesTop @param {number} room @returns {Panel} */
function layOutPanel(run, details, window, top, lanesTop, room) {
  const usual = usualLanes(run);
  const count = countNodeLanes(usual.lanes);
  const forHeadings = (usual.lanes.length - count) * headingHeight;
  const wanted = clamp(Math.floor(160 / count), run.algorithm.site || forHeadings > 0 ? 13 : 8, tallestLane);
  const forNodes = count * clamp((room - forHeadings) / count, 5, wanted);
  const split = splitLanes(run, details, window);
  const { lanes, placesOf } = split ?? usual;
  const laneHeight = Math.min(forNodes / countNodeLanes(lanes), tallestLane);
  let y = lanesTop;
  const placed = lanes.map((lane) => {
    const height = lane.heading ? headingHeight : laneHeight;
    y += height;
    return { ...lane, top: y - height, height };
  });
  return {
    run,
    details,
    top,
    lanesTop,
    lanes: placed,
    lanesOf: (node) => placesOf(node).map((place) => placed[place]),
    isSplit: split !== undefined,
    bottom: lanesTop + forHeadings + forNodes + 12 + countsHeight,
  };
}

/** @param {Recording} recording @param {{from: number, to: number}} window @param {number} width @param {number} room The height that a run's lanes should keep within. @returns {Frame} */
export function layOut({ runs, details }, window, width, room = Infinity) {
  let top = 0;
  const panels = runs.map((run, index) => {
    const panel = layOutPanel(run, details[index], window, top, top + (runs.length > 1 ? 38 : 16), room);
    top = panel.bottom + 8;
    return panel;
  });
  const names = Math.ceil(Math.max(...runs.map(widthOfNames))) + 12;
  const left = clamp(names, width < 500 ? 62 : 78, Math.max(78, Math.round(0.3 * width)));
  return { ...window, left, width: width - left - 10, panels };
}

/** Kept near the canvas, where coordinates are exact. @param {Frame} frame @param {number} time */
export function xOf(frame, time) {
  return frame.left + clamp((time - frame.from) / (frame.to - frame.from), -1e3, 1e3) * frame.width;
}

/** @param {Frame} frame @param {number} x */
export function timeAt(frame, x) {
  return frame.from + clamp((x - frame.left) / frame.width, 0, 1) * (frame.to - frame.from);
}

/** In seconds, as in the tables, unless many minutes are in view. @param {Frame} frame @returns {[time: number, text: string][]} */
export function timeMarks({ from, to, width }) {
  const most = width / (to / (to - from) > 1e3 ? 130 : 70);
  const unit = longUnit(to - from);
  if (unit)
    return ticks(from / unit.size, to / unit.size, most, 1).values.map((count) => [
      count * unit.size,
      `${count} ${unit.name}`,
    ]);
  const { step, values } = ticks(from, to, most, 1);
  const places = Math.max(0, 9 - Math.floor(Math.log10(step) + 1e-9));
  return values.map((time) => [time, `${seconds(time).slice(0, places > 0 ? places - 9 || undefined : -10)} s`]);
}

/** The middle of each lane that a stop has. @param {Panel} panel @param {number} stop */
export function middlesOf({ run, lanesOf }, stop) {
  return lanesOf(realNode(run.algorithm, stop)).map(({ top, height }) => top + height / 2);
}

/** @param {Run} run @param {number} time */
export function columnAt(run, time) {
  const columns = run.overview.most.length;
  return clamp(Math.floor((time / run.duration) * columns), 0, columns - 1);
}

/** The messages in view, if they are few enough to tell apart. @param {Frame} frame @param {Panel} panel @param {Detail} detail */
export function messagesInView(frame, panel, detail) {
  if (panel.lanes.some(({ nodes }) => nodes.length > 1)) return [];
  /** @type {Message[]} */
  const found = [];
  const nodes = new Set(panel.lanes.flatMap((lane) => lane.nodes));
  const stops = [...nodes].flatMap((node) => stopsAt(panel.run.algorithm, node));
  for (const messages of stops.flatMap((stop) => detail.messagesOn[stop])) {
    const [first, last] = [
      bisect(messages, ({ due }) => due < frame.from),
      bisect(messages, ({ entered }) => entered <= frame.to),
    ];
    if (last - first > frame.width / 36) return [];
    found.push(...messages.slice(first, last).filter(({ to }) => nodes.has(realNode(panel.run.algorithm, to))));
  }
  return found;
}

/** A lost message stops short. One that closes the ring leaves by the edge and comes in by the other. @param {Frame} frame @param {Panel} panel @param {Message} message */
export function strokesOf(frame, panel, message) {
  const [x0, x1] = [xOf(frame, message.entered), xOf(frame, message.due)];
  const ways = middlesOf(panel, message.from).flatMap((from) => middlesOf(panel, message.to).map((to) => [from, to]));
  const [[y0, y1]] = ways.sort((a, b) => Math.abs(a[1] - a[0]) - Math.abs(b[1] - b[0]));
  const isRing = !panel.run.algorithm.site && panel.run.groupedLanes.length === 0;
  const drop = isRing ? (message.side ? 1 : -1) * panel.lanes[0].height : y1 - y0;
  /** @param {number} y @param {number} a @param {number} b */
  const part = (y, a, b) => [x0 + a * (x1 - x0), y + a * drop, x0 + b * (x1 - x0), y + b * drop];
  if (fails(message)) return [part(y0, 0, 0.55)];
  return Math.abs(y1 - y0 - drop) < 1 ? [part(y0, 0, 1)] : [part(y0, 0, 0.55), part(y1 - drop, 0.45, 1)];
}
