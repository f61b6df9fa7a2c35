// Recorded events in plain words.
import { html } from "./dom.js";
import { tellRivals } from "./frames.js";
import { cacheOf, nodeBefore, tokenNames } from "./recording.js";
import { neighboursOf, stopName } from "./site.js";

const faultWords = [
  ["is corrupted"],
  ["crashes", "restarts"],
  [],
  ["runs out of battery", "has charged, and restarts"],
];

/** @param {Detail} detail @param {Change} change */
function tellChange(detail, change) {
  const { algorithm } = detail.run;
  const { kind, note } = change;
  const node = stopName(algorithm, change.node);
  const was = nodeBefore(detail, change, change.node);
  const took = tokenNames(algorithm, change.tokens & ~was.tokens).join(" and ");
  const gave = tokenNames(algorithm, was.tokens & ~change.tokens).join(" and ");
  const effect = `${took && ` It now holds ${took}.`}${gave && ` It releases ${gave}.`}`;
  if (kind === "cache" && cacheOf(detail, change, note) === "absent")
    return `Node ${node} has not heard from node ${stopName(algorithm, neighboursOf(detail.run, change.node)[note])} for a time-out, and treats it as absent.${effect}`;
  if (kind === "cache")
    return `Node ${node} hears that node ${stopName(algorithm, neighboursOf(detail.run, change.node)[note])} is ${cacheOf(detail, change, note)}.${effect}`;
  if (kind.endsWith("move"))
    return `Node ${node} runs rule ${note} (${algorithm.rules[note - 1]}): ${was.state} becomes ${change.state}.${effect}`;
  if (kind === "reading") return `Node ${node} takes a battery reading: ${was.state} becomes ${change.state}.${effect}`;
  if (kind.startsWith("link"))
    return `The link from node ${node} to node ${stopName(algorithm, neighboursOf(detail.run, change.node)[note])} is ${kind === "link cut" ? "cut" : "back"}.`;
  if (change.down && change.time === 0) return `Node ${node} is down from the start.`;
  if (kind === "fault ends" && detail.run.faults.some(([from, , name]) => name === "join" && from === change.time))
    return `Node ${node} joins.${effect}`;
  return `Node ${node} ${faultWords[note][kind === "fault ends" ? 1 : 0]}.${effect}`;
}

/** @param {Step} step */
export function tell({ detail, change, sent, lost }) {
  if (change) return tellChange(detail, change);
  /** @param {number} stop */
  const name = (stop = 0) => stopName(detail.run.algorithm, stop);
  if (sent) return `Node ${name(sent.from)} sends ${sent.state} to node ${name(sent.to)}.`;
  if (detail.run.hasRadio && lost)
    return `The frame with ${lost.state} from node ${name(lost.from)} ${lost.fate === "collides" ? "collides" : "is lost"} at node ${name(lost.to)}${lost.fate.endsWith("down") ? ", which is down" : tellRivals(detail, lost)}.`;
  return `The message ${lost?.state} from node ${name(lost?.from)} to node ${name(lost?.to)} ${lost?.fate}.`;
}

/** How to read the cards. @param {Declaration} algorithm */
export function primer({ name, primer, variables, rules }, open = true) {
  return html(
    "details",
    { class: "primer", open },
    html("summary", {}, `How ${name} works`),
    html("p", {}, `A state is written ${variables.join(".")}. ${primer}`),
    html("ol", {}, ...rules.map((rule) => html("li", {}, rule))),
  );
}
