// Paints each zone's heading on the timeline, and shades its lanes while it was blind.
import { shortened } from "./dom.js";
import { countHolders } from "./holdings.js";
import { columnAt, timeAt, xOf } from "./timeline_layout.js";

const stripHeight = 5;

/** @typedef {{from: number, to: number, holdings: Holding[]}} Exact A time whose holdings are all known. */

/** The times in which one of a heading's zones had no holder. @param {Run} run @param {Lane} lane @param {Exact} exact */
function gapsWithin(run, { zones }, { from, to, holdings }) {
  return zones.flatMap((zone) => {
    const members = new Set(run.algorithm.zones[zone].nodes);
    const counts = countHolders(
      holdings.filter(([node, , start, length]) => members.has(node) && start + length > from),
      from,
    );
    return counts.flatMap(({ time, holders }, index) =>
      holders === 0 && time < to ? [[time, Math.min(counts[index + 1]?.time ?? to, to) - time]] : [],
    );
  });
}

/**
 * For each pixel across, the share of its time that was blind. However short an interval, it marks two pixels.
 * @param {Frame} frame @param {Panel} panel @param {Lane} lane @param {number[]} binned By column. @param {Exact[]} exact
 */
function blindShares(frame, { run }, lane, binned, exact) {
  const shares = new Float32Array(Math.ceil(frame.left + frame.width));
  const lacksSome = lane.blind.length < lane.blindCount;
  for (const [from, length] of [
    ...lane.blind,
    ...(lacksSome ? exact : []).flatMap((each) => gapsWithin(run, lane, each)),
  ]) {
    if (from >= frame.to || from + length <= frame.from) continue;
    const [left, right] = [Math.max(xOf(frame, from), frame.left), Math.min(xOf(frame, from + length), shares.length)];
    const first = Math.min(Math.floor(left), shares.length - 2);
    for (let x = first; x < Math.max(right, first + 2); x++)
      shares[x] += Math.max(1e-6, Math.min(right, x + 1) - Math.max(left, x));
  }
  for (let x = frame.left; lacksSome && x < Math.min(shares.length, xOf(frame, run.duration)); x++) {
    const [from, to] = [timeAt(frame, x), timeAt(frame, x + 1)];
    if (exact.some((each) => each.from <= from && to <= each.to)) continue;
    const columns = binned.slice(columnAt(run, from), columnAt(run, to) + 1);
    shares[x] = Math.max(shares[x], columns.reduce((sum, share) => sum + share) / columns.length / 100);
  }
  return shares;
}

/** @param {Pen} pen @param {Frame} frame @param {Panel} panel @param {Exact[]} exact @returns {Float32Array[]} The shares of each heading. */
export function paintZones(pen, frame, panel, exact) {
  const last = panel.lanes[panel.lanes.length - 1];
  const headings = panel.lanes.filter(({ heading }) => heading);
  const binned = panel.run.overview.shares.filter((_, lane) => panel.run.groupedLanes[lane]?.heading);
  return headings.map((lane, index) => {
    const top = lane.top + lane.height;
    const bottom = headings[index + 1]?.top ?? last.top + last.height;
    const shares = blindShares(frame, panel, lane, binned[index][0], exact);
    // In a few steps, so that neighbouring pixels are one shape.
    const steps = shares.map((share) => Math.min(1, Math.ceil(4 * share) / 4));
    for (let x = 0, end = 0; x < steps.length; x = end) {
      while (steps[end] === steps[x]) end++;
      if (steps[x] === 0) continue;
      pen.use("gap", 0.15 + 0.2 * steps[x]).fillRect(x, top, end - x, bottom - top);
      pen.use("gap").fillRect(x, top - stripHeight, end - x, stripHeight);
    }
    pen.use("ink").write(shortened(lane.heading, frame.width - 2), frame.left + 2, lane.top + 10, "left");
    return shares;
  });
}
