// One moment of a run: the ring or network as it stands, and the last events in words.
import { tell } from "./captions.js";
import { html } from "./dom.js";
import { explainMisled, explainOvertaking } from "./explain.js";
import { rivalsOf } from "./frames.js";
import { holdingsAt } from "./holdings.js";
import { bisect, counted, range, seconds } from "./numbers.js";
import { cacheOf, causeOf, cutsAt, focusNode, messagesAt, nodeAfter, nodesInInterval } from "./recording.js";
import { nodesShown } from "./ring.js";
import { nameOf, neighboursOf, portsHeard, realNode, stopCount, unheldZones } from "./site.js";
import { explained } from "./terms.js";

/** @typedef {{time: number, taken: number, steps: Step[]}} Moment */

/** The last few steps of one run, the latest last. @param {Detail} detail @param {Moment} moment */
function recentSteps(detail, { steps, taken }) {
  const recent = [];
  for (let index = taken - 1; recent.length < 4 && steps[index]?.time >= detail.from; index--) {
    if (steps[index].detail === detail) recent.unshift(steps[index]);
  }
  return recent;
}

/** @param {Detail} detail @param {Moment} moment */
function nodesAt(detail, { taken }) {
  return range(stopCount(detail.run)).map((node) => nodeAfter(detail, node, ({ order }) => order < taken));
}

/** @param {Detail} detail @param {Moment} moment @returns {Change | undefined} */
function latestChange({ changes }, { taken }) {
  return changes[bisect(changes, ({ order }) => order < taken) - 1];
}

/** @param {Run} run @param {string} name Of a cause. @param {number} time */
function isInGap({ gaps, causes }, name, time) {
  return gaps.some(([from, length, , , cause]) => from <= time && time < from + length && causes[cause] === name);
}

/** @param {Run} run @param {Set<number>} holders Real nodes. @param {number} time @param {string} unsafe Empty if all are safe. */
function statusOf(run, holders, time, unsafe) {
  const { tokens, hasSafe } = run.algorithm;
  const unheld = unheldZones(run.algorithm, holders);
  const isGap = unheld.length > 0 || (holders.size === 0 && tokens.length > 0);
  const waking = !isGap && isInGap(run, "waking", time);
  const words = [
    tokens.length > 0 && (holders.size > 0 ? counted(holders.size, "holder") : "no holder"),
    waking && "waking",
    hasSafe && (unsafe || "all safe"),
  ];
  return { status: { text: words.filter(Boolean).join(", "), alarm: isGap || waking || unsafe !== "" }, unheld };
}

/** @param {Detail} detail @param {NodeState[]} nodes @param {Moment} moment */
function statusAtStep(detail, nodes, moment) {
  const holders = new Set(nodes.flatMap(({ tokens }, stop) => (tokens ? realNode(detail.run.algorithm, stop) : [])));
  const { unsafe } = latestChange(detail, moment) ?? detail;
  return statusOf(detail.run, holders, moment.time, unsafe > 0 ? `${counted(unsafe, "node")} unsafe` : "");
}

/** Adds the frames that these collide with, even if they have just ended. @param {Detail} detail @param {Message[]} messages @param {number} time */
function withRivals(detail, messages, time) {
  const rivals = messages.flatMap((message) => rivalsOf(detail, message)).filter(({ entered }) => entered <= time);
  return [...new Map([...rivals, ...messages].map((each) => [`${each.from} ${each.to}`, each])).values()];
}

/** @param {Detail} detail @param {Moment} moment @returns {Scene} */
export function sceneInFull(detail, moment) {
  const { time, taken } = moment;
  const { run } = detail;
  const { algorithm } = run;
  const nodes = nodesAt(detail, moment);
  const latest = recentSteps(detail, moment).at(-1)?.change;
  const shown = algorithm.site ? range(nodes.length) : nodesShown(run.nodes, focusNode(detail, time));
  const cuts = cutsAt(run, time);
  /** What a current cache would show. @param {number} node @param {number} other */
  const truth = (node, other) =>
    run.hasTimeout && (nodes[other].down || cuts.some(({ from, to }) => from === other && to === node))
      ? "absent"
      : nodes[other].state;
  const waking = nodesInInterval(run, "waking", time);
  const cards = shown.map((node) => ({
    ...nodes[node],
    active: latest?.node === node,
    waking: nodes[node].tokens !== 0 && waking.has(realNode(algorithm, node)),
    lines: portsHeard(run, node).map((side) => {
      const [other, cached] = [neighboursOf(run, node)[side], cacheOf(detail, nodes[node], side)];
      const label = run.nodes > 100 && !algorithm.site ? "LR"[side] : nameOf(algorithm, realNode(algorithm, other));
      return {
        of: other,
        text: `${label}: ${cached}`,
        stale: cached !== truth(node, other) && !(run.hasTimeout && nodes[node].down),
        absent: cached === "absent",
      };
    }),
  }));
  const messages = shown
    .flatMap((node) => detail.messagesOn[node])
    .flatMap((link) => messagesAt(run, link, time))
    .filter((message) => message.entered < time || (message.order ?? causeOf(detail, message)?.order ?? -1) < taken);
  const flights = (run.hasRadio ? withRivals(detail, messages, time) : messages).map((message) => ({
    message,
    progress: Math.min(1, (time - message.entered) / (message.due - message.entered)),
  }));
  const holders = nodes.flatMap(({ tokens }, node) => (tokens ? node : []));
  return { cards, flights, hasRadio: run.hasRadio, ...statusAtStep(detail, nodes, moment), cuts, holders };
}

/** Without states or messages. @param {Run} run @param {number} time @returns {Scene} */
export function sceneInOutline(run, time) {
  const { algorithm } = run;
  const exact = holdingsAt(run, time);
  /** @type {Map<number, number>} */
  const held = new Map();
  for (const [node, token] of exact ?? []) held.set(node, (held.get(node) ?? 0) | (1 << token));
  const hasTokens = algorithm.tokens.length > 0;
  const holders = hasTokens ? [...held.keys()] : [];
  const down = nodesInInterval(run, "down", time);
  const shown = algorithm.site
    ? range(algorithm.site.neighbours.length && stopCount(run))
    : nodesShown(run.nodes, holders[0] ?? 0);
  const cards = shown.map((node) => {
    const marks = held.get(realNode(algorithm, node)) ?? 0;
    const look = hasTokens ? { tokens: marks } : { tokens: 0, mark: exact ? Math.log2(marks) : -1 };
    return { node, state: "", lines: [], active: false, down: down.has(realNode(algorithm, node)), ...look };
  });
  const unknown = run.gaps.length < run.gapCount ? "safety not kept here" : "";
  const unsafe = isInGap(run, "unsafe", time) ? "some are unsafe" : algorithm.hasSafe ? unknown : "";
  const unkept = { status: { text: hasTokens ? "holders not kept here" : "not kept here", alarm: false } };
  return {
    cards,
    flights: [],
    ...(exact ? statusOf(run, new Set(holders), time, unsafe) : unkept),
    cuts: cutsAt(run, time),
    holders: holders.map((node) => (algorithm.site?.tour.length ? algorithm.site.tour.indexOf(node) : node)),
  };
}

/** @param {Detail} detail @param {Moment} moment */
function reasonsFor(detail, moment) {
  const { alarm } = statusAtStep(detail, nodesAt(detail, moment), moment).status;
  const culprit = recentSteps(detail, moment)
    .map(({ change }) => change)
    .reverse()
    .find((change, age) => change?.kind === "misled move" && (alarm || age === 0));
  const misled = culprit && explainMisled(detail, culprit);
  const latest = latestChange(detail, moment);
  const overtaking = alarm && latest && explainOvertaking(detail, latest);
  return [misled, overtaking && !misled?.title.includes(overtaking.title) && overtaking].flatMap((why) => why || []);
}

/** @param {Detail} detail @param {Moment} moment */
export function captionMoment(detail, moment) {
  const events = recentSteps(detail, moment).map((step) =>
    html("li", {}, html("time", {}, `${seconds(step.time)} s`), tell(step)),
  );
  return [
    html("ol", { class: "events" }, ...events),
    ...reasonsFor(detail, moment).map(({ title, text }) =>
      html("p", { class: "why" }, html("b", {}, ...explained(title)), text),
    ),
  ];
}
