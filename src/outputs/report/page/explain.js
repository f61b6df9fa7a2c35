// Why a node released a token, or made a move that the real states would not have allowed. It says only what the recording shows.
import { fails } from "./frames.js";
import { bisect, counted, duration } from "./numbers.js";
import { cacheOf, nodeBefore } from "./recording.js";
import { backPort, neighboursOf, portsHeard, stopName } from "./site.js";

const mostLookedBack = 100;
const overtaken = "An overtaken message. ";

/** The latest change before a move that altered some part of a node. @param {Detail} detail @param {Change} move @param {number} node @param {(node: NodeState) => string} part */
function lastAltered(detail, move, node, part) {
  const changes = detail.changesOf[node];
  let index = bisect(changes, ({ order }) => order < move.order) - 1;
  while (index >= 0 && part(changes[index]) === part(changes[index - 1] ?? detail.start[node])) index--;
  return index < 0 ? undefined : changes[index];
}

/** @param {Detail} detail @param {Change} move @param {number} side @returns {{title: string, text: string}[]} */
function wrongCache(detail, move, side) {
  const { run } = detail;
  const other = neighboursOf(run, move.node)[side];
  const [cached, truth] = [cacheOf(detail, move, side), nodeBefore(detail, move, other).state];
  if (cached === truth) return [];
  const [reader, sender] = [move.node, other].map((stop) => stopName(run.algorithm, stop));
  const belief = `Node ${reader} believes that node ${sender} is ${cached}, but node ${sender} is ${truth}.`;
  /** @param {number} time */
  const when = (time) => (time === move.time ? "just now" : `${duration(move.time - time)} ago`);

  const ended = detail.messagesOn[other][backPort(run, move.node, side)].filter(({ due }) => due <= move.time);
  const arrived = ended.filter(({ fate }) => !fails({ fate }) && fate !== "is discarded").sort((a, b) => a.due - b.due);
  const last = arrived.filter(({ state }) => state === cached).at(-1);
  const written = lastAltered(detail, move, move.node, (node) => cacheOf(detail, node, side));
  if (written?.kind.startsWith("fault") && !(last && last.due >= written.time))
    return [{ title: "A fault", text: `${belief} A fault wrote that into the cache ${when(written.time)}.` }];
  if (last?.fate === "is garbled")
    return [
      { title: "A garbled message", text: `${belief} A message that came ${when(last.due)} was garbled on its way.` },
    ];
  if (last && arrived.some(({ entered, due }) => entered > last.entered && due < last.due))
    return [
      {
        title: "An overtaken message",
        text: `${belief} An old message came ${when(last.due)}, after a newer one had overtaken it.`,
      },
    ];

  const left = lastAltered(detail, move, other, ({ state }) => state);
  const lost = ended.filter(({ fate, due }) => fails({ fate }) && last && due > last.due).length;
  const sentences = [
    belief,
    left &&
      (left.kind.startsWith("fault")
        ? `A fault put it there ${when(left.time)}.`
        : `${left.kind === "reading" ? "A battery reading put it" : "It moved"} there ${when(left.time)}.`),
    last && `The message that said ${cached} came ${when(last.due)}.`,
    lost > 0 && `Since then the link has lost ${counted(lost, "message")}.`,
  ];
  return [{ title: left || last ? "A stale cache" : "A wrong cache", text: sentences.filter(Boolean).join(" ") }];
}

/** @param {Detail} detail @param {Change} move */
export function explainMisled(detail, move) {
  const reasons = portsHeard(detail.run, move.node)
    .reverse()
    .flatMap((side) => wrongCache(detail, move, side));
  return {
    title: [...new Set(reasons.map(({ title }) => `${title}. `))].join(""),
    text: `${reasons.map(({ text }) => text).join(" ")} On the real states, rule ${move.note} would not have run.`,
  };
}

/** The message that wrote a cache, if a newer one had come before it. @param {Detail} detail @param {Change} change */
function overtakenBy(detail, change) {
  if (change.kind !== "cache") return undefined;
  const sender = neighboursOf(detail.run, change.node)[change.note];
  const sent = detail.messagesOn[sender][backPort(detail.run, change.node, change.note)];
  const end = bisect(sent, ({ entered }) => entered <= change.time);
  const recent = sent.slice(Math.max(0, end - mostLookedBack), end).filter((message) => !fails(message));
  const old = recent.find(({ due, state }) => due === change.time && state === cacheOf(detail, change, change.note));
  return old && recent.find(({ entered, due, state }) => entered > old.entered && due < old.due && state !== old.state);
}

/** The last message before a change that came out of order, if one did lately. @param {Detail} detail @param {Change} latest */
export function explainOvertaking(detail, latest) {
  if (!detail.run.queues) return undefined;
  const end = bisect(detail.changes, ({ order }) => order <= latest.order);
  const before = detail.changes.slice(Math.max(0, end - mostLookedBack), end).reverse();
  const change = before.find((each) => overtakenBy(detail, each));
  if (!change) return undefined;
  const { algorithm } = detail.run;
  const sender = stopName(algorithm, neighboursOf(detail.run, change.node)[change.note]);
  const when = change.time === latest.time ? "Just now" : `${duration(latest.time - change.time)} earlier`;
  const newer = overtakenBy(detail, change)?.state;
  return {
    title: overtaken,
    text: `${when}, node ${stopName(algorithm, change.node)} got the old state ${cacheOf(detail, change, change.note)} from node ${sender}, after the newer ${newer} had overtaken it.`,
  };
}
