// One moment of a run: the ring or network as it stands, and the last events in words.
import { tell } from "./captions.js";
import { html } from "./dom.js";
import { explainMisled } from "./explain.js";
import { drawNetwork } from "./network.js";
import { bisect, counted, range, seconds } from "./numbers.js";
import { causeOf, focusNode, messagesAt, nodeAfter } from "./recording.js";
import { drawRing, nodesShown } from "./ring.js";
import { nameOf, neighboursOf, portsHeard, realNode, stopCount } from "./site.js";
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

/** @param {Detail} detail @param {NodeState[]} nodes @param {number} time */
function statusOf({ run: { algorithm, gaps, causes }, counts }, nodes, time) {
  const waking = gaps.some(
    ([from, length, , , cause]) => causes[cause] === "waking" && from <= time && time < from + length,
  );
  const holders = new Set(nodes.flatMap(({ tokens }, stop) => (tokens ? realNode(algorithm, stop) : []))).size;
  const { unsafe } = counts[bisect(counts, (row) => row.time <= time) - 1];
  const words = [
    algorithm.tokens.length > 0 && (holders > 0 ? counted(holders, "holder") : "no holder"),
    waking && holders > 0 && "waking",
    algorithm.hasSafe && (unsafe > 0 ? `${counted(unsafe, "node")} unsafe` : "all safe"),
  ];
  return {
    text: words.filter(Boolean).join(", "),
    alarm: waking || unsafe > 0 || (holders === 0 && algorithm.tokens.length > 0),
  };
}

/** @param {Detail} detail @param {Moment} moment */
export function drawMoment(detail, moment) {
  const { time, taken } = moment;
  const { run } = detail;
  const { algorithm } = run;
  const nodes = nodesAt(detail, moment);
  const latest = recentSteps(detail, moment).at(-1)?.change;
  const shown = algorithm.site ? range(nodes.length) : nodesShown(run.nodes, focusNode(detail, time));
  const cuts = detail.cuts.filter(({ since, until }) => since <= time && time < until);
  /** What a current cache would show. @param {number} node @param {number} other */
  const truth = (node, other) =>
    run.hasTimeout && (nodes[other].down || cuts.some(({ from, to }) => from === other && to === node))
      ? "absent"
      : nodes[other].state;
  const waking = run.spells.filter(
    ([, kind, from, to]) => run.spellNames[kind] === "waking" && from <= time && time < to,
  );
  const cards = shown.map((node) => ({
    ...nodes[node],
    node,
    active: latest?.node === node,
    waking: nodes[node].tokens !== 0 && waking.some(([who]) => who === realNode(algorithm, node)),
    lines: portsHeard(run, node).map((side) => {
      const [other, cached] = [neighboursOf(run, node)[side], nodes[node].caches[side]];
      const label =
        run.nodes > 100 && !algorithm.site ? "LR"[side] : nameOf(algorithm, realNode(algorithm, other)).slice(-7);
      return {
        of: other,
        text: `${label}: ${cached}`,
        stale: cached !== truth(node, other) && !(run.hasTimeout && nodes[node].down),
        absent: cached === "absent",
      };
    }),
  }));
  const flights = shown
    .flatMap((node) => detail.messagesOn[node])
    .flatMap((link) => messagesAt(run, link, time))
    .filter((message) => message.entered < time || (message.order ?? causeOf(detail, message)?.order ?? -1) < taken)
    .map((message) => ({ message, progress: (time - message.entered) / (message.due - message.entered) }));
  const scene = {
    cards,
    flights,
    hasRadio: run.hasRadio,
    status: statusOf(detail, nodes, time),
    cuts,
    holders: nodes.flatMap(({ tokens }, node) => (tokens ? node : [])),
  };
  return algorithm.site ? drawNetwork(algorithm, algorithm.site, scene) : drawRing(algorithm, run.nodes, scene);
}

/** @param {Detail} detail @param {Moment} moment */
export function captionMoment(detail, moment) {
  const recent = recentSteps(detail, moment);
  const { alarm } = statusOf(detail, nodesAt(detail, moment), moment.time);
  const culprit = recent
    .map(({ change }) => change)
    .reverse()
    .find((change, age) => change?.kind === "misled move" && (alarm || age === 0));
  const why = culprit && explainMisled(detail, culprit);
  return html(
    "div",
    { class: "captions" },
    html(
      "ol",
      { class: "events" },
      ...recent.map((step) => html("li", {}, html("time", {}, `${seconds(step.time)} s`), tell(step))),
    ),
    why && html("p", { class: "why" }, html("b", {}, ...explained(why.title)), why.text),
  );
}
