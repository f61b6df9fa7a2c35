// Who holds what over the whole run, where single messages were not kept.
import { bisect } from "./numbers.js";

/** Each list is of one node and token, so it is in order by both ends. @type {WeakMap<Run, Holding[][]>} */
const unpacked = new WeakMap();

/** @param {Run} run */
function listsOf(run) {
  const cells = run.holdings;
  const known = unpacked.get(run);
  if (known) return known;
  /** @type {Holding[][]} */
  const lists = [];
  for (let index = 0, from = 0; index < cells.length; index += 4) {
    const [wait, node, token, length] = cells.slice(index, index + 4);
    from += wait;
    const key = node * run.algorithm.marks.length + token;
    lists[key] ??= [];
    lists[key].push([node, token, from, length]);
  }
  const filled = Object.values(lists);
  unpacked.set(run, filled);
  return filled;
}

/** The last stretch with every holding that begins by then. @param {Run} run @param {number} time @returns {number[] | undefined} */
export function stretchBy({ heldStretches }, time) {
  return heldStretches[bisect(heldStretches, ([from]) => from <= time) - 1];
}

/** Whether the run had too many holdings to keep them all. @param {Run} run */
export function lacksHoldings({ heldStretches, details, duration }) {
  const wholes = [...heldStretches, ...details.map(({ from, to }) => [from, to])];
  return !wholes.some(([from, to]) => to - from === duration);
}

/** Nothing if the page lacks them, or they are over `most`. @param {Run} run @param {{from: number, to: number}} window */
export function holdingsWithin(run, window, most = Infinity) {
  const [, end = -1] = stretchBy(run, window.from) ?? [];
  if (end < Math.min(window.to, run.duration)) return undefined;
  /** @type {Holding[]} */
  const found = [];
  for (const list of listsOf(run)) {
    const first = bisect(list, ([, , from, length]) => from + length <= window.from);
    const last = bisect(list, ([, , from]) => from < window.to);
    if (found.length + last - first > most) return undefined;
    found.push(...list.slice(first, last));
  }
  return found;
}

/** The same, or else from a part that was kept with its messages. @param {Run} run @param {Detail[]} details @param {{from: number, to: number}} window @param {number} most */
export function holdingsInView(run, details, window, most) {
  const whole = details.find(({ from, to }) => from <= window.from && window.to <= to);
  const held = whole?.holdings.filter(([, , from, length]) => from < window.to && window.from < from + length);
  return held && held.length <= most ? held : holdingsWithin(run, window, most);
}

/** Every time at which the page knows that a holding begins or ends, in order. @param {Run} run */
export function handoverTimes(run) {
  const ends = listsOf(run).flatMap((list) => list.flatMap(([, , from, length]) => [from, from + length]));
  return Float64Array.from(ends.filter((time) => time < (stretchBy(run, time)?.[1] ?? 0))).sort();
}

/** @param {Run} run @param {number} time */
export function holdingsAt(run, time) {
  return holdingsWithin(run, { from: time, to: time + Math.max(1, time * Number.EPSILON) });
}

/** How many nodes hold, from a time on and after each change. @param {Holding[]} holdings @param {number} since */
export function countHolders(holdings, since) {
  const changes = holdings.flatMap(([node, , from, length]) => [
    { time: Math.max(from, since), node, by: 1 },
    { time: from + length, node, by: -1 },
  ]);
  /** @type {Map<number, number>} */
  const tokens = new Map();
  const counts = new Map([[since, 0]]);
  for (const { time, node, by } of changes.sort((a, b) => a.time - b.time)) {
    tokens.set(node, (tokens.get(node) ?? 0) + by);
    if (tokens.get(node) === 0) tokens.delete(node);
    counts.set(time, tokens.size);
  }
  return [...counts].map(([time, holders]) => ({ time, holders, unsafe: 0 }));
}
