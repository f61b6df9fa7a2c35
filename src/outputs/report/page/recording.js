// Unpacks what was recorded, and looks things up in it. No rule is evaluated in the page.
import { fails } from "./frames.js";
import { bisect, range } from "./numbers.js";
import { backPort, neighboursOf, stopCount } from "./site.js";

/** @type {Change["kind"][]} */
const changeKinds = ["cache", "move", "misled move", "fault begins", "fault ends", "link cut", "link back", "reading"];

/** @type {Message["fate"][]} */
const fates = ["arrives", "is lost", "is garbled", "is a copy", "is still in flight", "is discarded", "collides"];

/** @template {[number, ...number[]]} Row @template T @param {number} from @param {Row[]} rows @param {(time: number, row: Row) => T} make */
function timed(from, rows, make) {
  // Beyond 104 days a time is rounded, so the waits are added up apart, where they stay exact.
  let since = 0;
  return rows.map((row) => {
    since += row[0];
    return make(from + since, row);
  });
}

/** @param {Run} run @param {PackedDetail} packed @returns {Detail} */
function unpackDetail(run, packed) {
  const { states } = run;
  const stops = range(stopCount(run));
  const links = stops.flatMap((stop) => neighboursOf(run, stop).map((to, side) => [stop, side, to]));
  /** @param {number} node @param {number} place @param {number[]} row @returns {NodeState} */
  const nodeState = (node, place, [self, tokens, down]) => ({
    node,
    place,
    state: states[self],
    mark: run.stateMarks[self],
    tokens,
    down: down > 0,
  });
  const caches = packed.start.map((row) => row.slice(3).map((cached) => [{ place: -1, state: states[cached] }]));
  /** @type {Change[][]} */
  const changesOf = stops.map(() => []);
  const changes = timed(packed.from, packed.changes, (time, [, node, kind, note, unsafe, ...rest]) => {
    const place = changesOf[node].length;
    for (let index = 3; index < rest.length; index += 2)
      caches[node][rest[index]].push({ place, state: states[rest[index + 1]] });
    changesOf[node].push({ time, kind: changeKinds[kind], note, unsafe, order: 0, ...nodeState(node, place, rest) });
    return changesOf[node][place];
  });
  const messages = timed(packed.from, packed.messages, (entered, [, link, delay, state, fate]) => {
    const [from, side, to] = links[link];
    return {
      from,
      to,
      side,
      entered,
      due: entered + delay,
      state: states[state],
      fate: fates[fate],
    };
  });
  /** @type {Detail} */
  const detail = {
    ...packed,
    run,
    changes,
    messages,
    caches,
    start: packed.start.map((row, node) => nodeState(node, -1, row)),
    counts: timed(packed.from, packed.counts, (time, [, holders, truly, unsafe]) => ({ time, holders, truly, unsafe })),
    changesOf,
    messagesOn: stops.map((stop) => neighboursOf(run, stop).map(() => [])),
  };
  for (const message of messages) {
    detail.messagesOn[message.from][message.side].push(message);
    const reaches = !fails(message) && message.fate !== "is still in flight";
    if (reaches && nodeAfter(detail, message.to, ({ time }) => time <= message.due).down)
      message.fate = "is lost at a node that is down";
  }
  return detail;
}

/** @param {Detail} detail @param {NodeState} node @param {number} port */
export function cacheOf(detail, { node, place }, port) {
  const held = detail.caches[node][port];
  return held[bisect(held, (entry) => entry.place <= place) - 1].state;
}

/** A node after every change that passes the test. @param {Detail} detail @param {number} node @param {(change: Change) => boolean} happened */
export function nodeAfter(detail, node, happened) {
  const changes = detail.changesOf[node];
  return changes[bisect(changes, happened) - 1] ?? detail.start[node];
}

/** @param {Detail} detail @param {Change} change @param {number} node */
export function nodeBefore(detail, change, node) {
  return nodeAfter(detail, node, ({ order }) => order < change.order);
}

/** @param {{changes: Change[]}} detail @param {{from: number, to: number}} window */
export function changesWithin({ changes }, { from, to }) {
  return changes.slice(
    bisect(changes, ({ time }) => time < from),
    bisect(changes, ({ time }) => time <= to),
  );
}

/** The change of its instant that made a node send the message, if one did. @param {Detail} detail @param {Message} message */
export function causeOf(detail, { from, entered, state, fate }) {
  const own = changesWithin({ changes: detail.changesOf[from] }, { from: entered, to: entered });
  if (fate === "is garbled") return own.at(-1);
  const isNew = nodeAfter(detail, from, ({ time }) => time < entered).state !== state;
  return isNew || !detail.run.scripted ? own.find((change) => change.state === state) : undefined;
}

/** Most messages repeat what their receiver knows, so a loss is a step only if it kept news back. @param {Detail} detail @returns {Step[]} */
function stepsOf(detail) {
  const sends = detail.run.scripted ? detail.messages.map((sent) => ({ time: sent.entered, detail, sent })) : [];
  /** @param {Message} message */
  const isNews = ({ from, to, side, state, due }) => {
    const receiver = nodeAfter(detail, to, ({ time }) => time < due);
    return state !== cacheOf(detail, receiver, backPort(detail.run, from, side));
  };
  const losses = detail.messages.filter((message) => fails(message) && (detail.run.scripted || isNews(message)));
  return [
    ...sends.filter(({ sent }) => !causeOf(detail, sent)),
    ...losses.map((lost) => ({ time: lost.due, detail, lost })),
    ...detail.changes.map((change) => ({ time: change.time, detail, change })),
    ...sends.filter(({ sent }) => causeOf(detail, sent)),
  ].filter(({ time }) => detail.from <= time && time < detail.to);
}

/** @param {Report} report @returns {Recording} */
export function unpack({ runs, asked }) {
  const details = runs.map((run) => run.details.map((packed) => unpackDetail(run, packed)));
  const steps = details
    .flat()
    .flatMap(stepsOf)
    .sort((a, b) => a.time - b.time);
  steps.forEach(({ change, sent }, order) => {
    if (sent) sent.order = order;
    if (change) change.order = order;
  });
  return { runs, details, steps, asked, end: Math.max(...runs.map((run) => run.duration)) };
}

/** @param {Detail[]} details @param {number} time */
export function detailAt(details, time) {
  const detail = details[bisect(details, ({ to }) => to <= time)];
  return detail?.from <= time ? detail : undefined;
}

/** Those of a link's messages that are on it then, or have just been lost. @param {Run} run @param {Message[]} messages @param {number} time */
export function messagesAt(run, messages, time) {
  const end = bisect(messages, ({ entered }) => entered <= time);
  return messages
    .slice(run.queues ? 0 : Math.max(0, end - 1), end)
    .filter(({ due, fate }) => time < due || (time === due && fails({ fate })));
}

/** Where to look on a ring too large to draw whole: at the holder nearest to the last change. @param {Detail} detail @param {number} time */
export function focusNode(detail, time) {
  const last = detail.changes[bisect(detail.changes, (change) => change.time <= time) - 1]?.node;
  const { nodes } = detail.run;
  /** @param {number} node */
  const distance = (node) => Math.min(Math.abs(node - (last ?? 0)), nodes - Math.abs(node - (last ?? 0)));
  const holders = detail.holdings.filter(([, , from, length]) => from <= time && time < from + length);
  return holders.map(([node]) => node).sort((a, b) => distance(a) - distance(b))[0] ?? last ?? 0;
}

/** @param {Run} run @param {number} time */
export function cutsAt({ cuts }, time) {
  return cuts.filter(([, , since, until]) => since <= time && time < until).map(([from, to]) => ({ from, to }));
}

/** The real nodes that are in such an interval then. @param {Run} run @param {string} name @param {number} time */
export function nodesInInterval({ intervals, intervalNames }, name, time) {
  const now = intervals.filter(([, kind, from, to]) => from <= time && time < to && intervalNames[kind] === name);
  return new Set(now.map(([node]) => node));
}

/** @param {Declaration} algorithm @param {number} tokens */
export function tokenNames(algorithm, tokens) {
  return algorithm.tokens.filter((_, token) => tokens & (1 << token));
}
