// Unpacks what was recorded, and looks things up in it. No rule is evaluated in the page.
import { fails } from "./frames.js";
import { bisect, range } from "./numbers.js";
import { backPort, neighboursOf, stopCount } from "./site.js";

/** @type {Change["kind"][]} */
const changeKinds = ["cache", "move", "misled move", "fault begins", "fault ends", "link cut", "link back"];

/** @type {Message["fate"][]} */
const fates = ["arrives", "is lost", "is garbled", "is a copy", "is still in flight", "is discarded", "collides"];

/** @template {[number, ...number[]]} Row @template T @param {number} from @param {Row[]} rows @param {(time: number, row: Row) => T} make */
function timed(from, rows, make) {
  let time = from;
  return rows.map((row) => {
    time += row[0];
    return make(time, row);
  });
}

/** @param {Run} run @param {PackedDetail} packed @returns {Detail} */
function unpackDetail(run, packed) {
  const { states } = run;
  const stops = range(stopCount(run));
  const links = stops.flatMap((stop) => neighboursOf(run, stop).map((to, side) => [stop, side, to]));
  /** @param {PackedNode} node @returns {NodeState} */
  const nodeState = ([self, tokens, down, ...caches]) => ({
    caches: caches.map((cached) => states[cached]),
    state: states[self],
    tokens,
    down: down > 0,
  });
  const changes = timed(packed.from, packed.changes, (time, [, node, kind, note, ...rest]) => ({
    time,
    node,
    kind: changeKinds[kind],
    note,
    order: 0,
    ...nodeState(rest),
  }));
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
    start: packed.start.map(nodeState),
    counts: timed(packed.from, packed.counts, (time, [, holders, truly, unsafe]) => ({ time, holders, truly, unsafe })),
    cuts: packed.cuts.map(([link, since, until]) => ({ from: links[link][0], to: links[link][2], since, until })),
    changesOf: stops.map(() => []),
    messagesOn: stops.map((stop) => neighboursOf(run, stop).map(() => [])),
  };
  for (const change of changes) detail.changesOf[change.node].push(change);
  for (const message of messages) detail.messagesOn[message.from][message.side].push(message);
  return detail;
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

/** The change of its instant that made a node send the message, if one did. @param {Detail} detail @param {Message} message */
export function causeOf(detail, { from, entered, state, fate }) {
  const changes = detail.changesOf[from];
  const own = changes.slice(
    bisect(changes, ({ time }) => time < entered),
    bisect(changes, ({ time }) => time <= entered),
  );
  if (fate === "is garbled") return own.at(-1);
  const isNew = nodeAfter(detail, from, ({ time }) => time < entered).state !== state;
  return isNew || !detail.run.scripted ? own.find((change) => change.state === state) : undefined;
}

/** Most messages repeat what their receiver knows, so a loss is a step only if it kept news back. @param {Detail} detail @returns {Step[]} */
function stepsOf(detail) {
  const sends = detail.run.scripted ? detail.messages.map((sent) => ({ time: sent.entered, detail, sent })) : [];
  const losses = detail.messages.filter(
    ({ fate, from, to, side, state, due }) =>
      fails({ fate }) &&
      (detail.run.scripted ||
        state !== nodeAfter(detail, to, ({ time }) => time < due).caches[backPort(detail.run, from, side)]),
  );
  return [
    ...sends.filter(({ sent }) => !causeOf(detail, sent)),
    ...losses.map((lost) => ({ time: lost.due, detail, lost })),
    ...detail.changes.map((change) => ({ time: change.time, detail, change })),
    ...sends.filter(({ sent }) => causeOf(detail, sent)),
  ].filter(({ time }) => detail.from <= time && time < detail.to);
}

/** @param {Run[]} runs @returns {Recording} */
export function unpack(runs) {
  const details = runs.map((run) => run.details.map((packed) => unpackDetail(run, packed)));
  const steps = details
    .flat()
    .flatMap(stepsOf)
    .sort((a, b) => a.time - b.time);
  steps.forEach(({ change, sent }, order) => {
    if (sent) sent.order = order;
    if (change) change.order = order;
  });
  return { runs, details, steps, end: Math.max(...runs.map((run) => run.duration)) };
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

/** @param {Declaration} algorithm @param {number} tokens */
export function tokenNames(algorithm, tokens) {
  return algorithm.tokens.filter((_, token) => tokens & (1 << token));
}
