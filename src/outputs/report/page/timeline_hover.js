// What is under the pointer on the timeline, in exact figures.
import { tellRivals } from "./frames.js";
import { holdingsAt } from "./holdings.js";
import { bisect, duration, seconds } from "./numbers.js";
import { detailAt, nodeAfter, nodesInInterval } from "./recording.js";
import { listNames, listZones, nameOf, stopName, stopsAt } from "./site.js";
import { columnAt, messagesInView, strokesOf, timeAt, xOf } from "./timeline_layout.js";

const reach = 4;

/** @param {number} from @param {number} to */
function interval(from, to) {
  return `${seconds(from)} s to ${seconds(to)} s`;
}

/** @param {Frame} frame @param {Panel} panel @param {Detail} detail @param {number} x @param {number} y */
function messageNear(frame, panel, detail, x, y) {
  /** @param {number[]} stroke */
  const near = ([x0, y0, x1, y1]) => {
    const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / Math.hypot(x1 - x0, y1 - y0) ** 2;
    return along > 0.1 && along < 1.1 && Math.hypot(x0 + along * (x1 - x0) - x, y0 + along * (y1 - y0) - y) < reach;
  };
  return messagesInView(frame, panel, detail)
    .filter((message) => strokesOf(frame, panel, message).some(near))
    .map((message) => {
      const [from, to] = [message.from, message.to].map((stop) => stopName(panel.run.algorithm, stop));
      const { state, fate, entered, due } = message;
      return `message ${state} from node ${from} to node ${to} ${fate}${tellRivals(detail, message)}: ${interval(entered, due)}`;
    });
}

/** @param {Detail} detail @param {number} now @param {number[]} nodes Those of the lane. */
function exactly(detail, now, nodes) {
  const { holders, truly } = detail.counts[bisect(detail.counts, ({ time }) => time <= now) - 1];
  const { algorithm } = detail.run;
  const lines = [
    algorithm.level === "holders"
      ? `holders: ${holders} (${truly} on the true states)`
      : `${algorithm.level.replace("_", " ")}: ${holders}`,
  ];
  for (const stop of nodes.length === 1 ? stopsAt(algorithm, nodes[0]) : [])
    lines.push(`node ${stopName(algorithm, stop)}: ${nodeAfter(detail, stop, ({ time }) => time <= now).state}`);
  return lines;
}

/** @param {Declaration} algorithm @param {Holding[]} holdings @param {number} now @param {number[]} nodes */
function heldInLane(algorithm, holdings, now, nodes) {
  return holdings
    .filter(([node, , from, length]) => from <= now && now < from + length && nodes.includes(node))
    .slice(0, algorithm.tokens.length > 0 ? 8 : 0)
    .map(
      ([node, token, from, length]) =>
        `node ${nameOf(algorithm, node)} holds ${algorithm.tokens[token]}: ${interval(from, from + length)}`,
    );
}

/** @param {Run} run @param {number} now @param {number} lane */
function roughly(run, now, lane) {
  const { shares, fewest, most } = run.overview;
  const column = columnAt(run, now);
  return [
    `binned over ${duration(run.duration / most.length)}: ${fewest[column]} to ${most[column]} ${run.algorithm.level.replace("_", " ")}`,
    ...(shares[lane] ?? []).map(
      (columns, token) =>
        `${run.algorithm.tokens[token] ?? run.algorithm.marks[token]} is held here ${columns[column]}% of the time`,
    ),
  ];
}

/** @param {Frame} frame @param {number} x @param {number} y */
export function describePoint(frame, x, y) {
  const panel = frame.panels.find(({ bottom }) => y <= bottom);
  const now = Math.floor(timeAt(frame, x));
  if (!panel || x < frame.left || now >= panel.run.duration) return "";
  const { run } = panel;
  /** @param {number} from @param {number} to */
  const touches = (from, to) => xOf(frame, from) - reach < x && x < xOf(frame, to) + reach;
  const place = panel.lanes.findIndex(({ top, height }) => top <= y && y < top + height);
  const nodes = panel.lanes[place]?.nodes ?? [];
  const group = panel.lanes
    .slice(0, place + 1)
    .filter(({ heading }) => heading)
    .at(-1);
  const detail = detailAt(panel.details, now);
  const holdings = detail?.holdings ?? holdingsAt(run, now);
  const gaps = run.gaps.filter(([from, length]) => touches(from, from + length)).sort((a, b) => b[1] - a[1]);
  return [
    `${seconds(now)} s`,
    ...(group ? [group.heading] : []),
    ...(group?.blind ?? [])
      .filter(([from, length]) => touches(from, from + length))
      .slice(0, 3)
      .map(
        ([from, length, zone]) =>
          `zone ${run.algorithm.zones[zone].name} is blind for ${duration(length)}: ${interval(from, from + length)}`,
      ),
    ...(nodes.length > 1 ? [`in this lane: ${listNames(run.algorithm, nodes)}`] : []),
    ...(detail ? exactly(detail, now, nodes) : []),
    ...(holdings ? heldInLane(run.algorithm, holdings, now, nodes) : roughly(run, now, nodes.length > 0 ? place : -1)),
    ...(nodes.length === 1 && nodesInInterval(run, "down", now).has(nodes[0])
      ? [`node ${nameOf(run.algorithm, nodes[0])} is down`]
      : []),
    ...(detail ? messageNear(frame, panel, detail, x, y) : []),
    ...gaps
      .slice(0, 1)
      .map(
        ([from, length, , , cause, count, zones]) =>
          `${intervalName(run.causes[cause], length)}${zones ? ` in ${listZones(run.algorithm, zones, count)}` : ""}: ${interval(from, from + length)}`,
      ),
    ...run.faults
      .filter(([from, to]) => touches(from, to))
      .slice(0, 3)
      .map(([from, , kind, target]) => `fault at ${seconds(from)} s: ${kind} ${target}`),
  ].join("\n");
}

/** @param {string} cause @param {number} length */
function intervalName(cause, length) {
  if (cause === "unsafe") return `unsafe for ${duration(length)}`;
  return cause === "waking"
    ? `blind for ${duration(length)} while a holder woke`
    : `gap of ${duration(length)} (${cause})`;
}

/** The time that a click means. Near a gap that is too thin to hit, it is the gap's start. @param {Frame} frame @param {number} x @param {number} slack In pixels. */
export function timeMeant(frame, x, slack) {
  const thin = frame.panels
    .flatMap(({ run }) => [...run.gaps, ...run.groupedLanes.flatMap(({ blind }) => blind)])
    .map(([from, length]) => ({ from, length, left: xOf(frame, from), right: xOf(frame, from + length) }))
    .filter(({ left, right }) => right - left < slack && left - slack <= x && x <= right + slack);
  // Gaps that share a mark are equally near, and the longest stands for them.
  const pixelsOff = (/** @type {{left: number}} */ { left }) => Math.floor(Math.abs(left - x) / 3);
  return thin.sort((a, b) => pixelsOff(a) - pixelsOff(b) || b.length - a.length)[0]?.from ?? timeAt(frame, x);
}
