// Which lanes a timeline has: those of the overview, or close up those of a few nodes.
import { mostLanes } from "./constants.js";
import { holdingsInView } from "./holdings.js";
import { range } from "./numbers.js";
import { changesWithin, detailAt, focusNode } from "./recording.js";

const closeUpLanes = 16;

/** @typedef {{from: number, to: number}} Window */
/** @typedef {{lanes: Lane[], placesOf: (node: number) => number[]}} Lanes */

/** @param {number[]} nodes @returns {Lane} */
function laneFor(nodes) {
  return { nodes, heading: "", zones: [], blind: [], blindCount: 0 };
}

/** @param {Lane[]} lanes @returns {Lanes} */
function indexed(lanes) {
  /** @type {Map<number, number[]>} */
  const places = new Map();
  lanes.forEach(({ nodes }, place) => {
    for (const node of nodes) places.set(node, [...(places.get(node) ?? []), place]);
  });
  return { lanes, placesOf: (node) => places.get(node) ?? [] };
}

/** @param {Run} run @returns {Lanes} */
function inBlocks({ nodes, overview: { shares, nodesALane } }) {
  const all = range(nodes);
  return {
    lanes: shares.map((_, lane) => laneFor(all.slice(lane * nodesALane, (lane + 1) * nodesALane))),
    placesOf: (node) => [Math.floor(node / nodesALane)],
  };
}

/** @type {WeakMap<Run, Lanes>} */
const known = new WeakMap();

/** Those of the overview. @param {Run} run */
export function usualLanes(run) {
  const lanes = known.get(run) ?? (run.groupedLanes.length > 0 ? indexed(run.groupedLanes) : inBlocks(run));
  known.set(run, lanes);
  return lanes;
}

/** The nodes round the holder, if few changes are in view. @param {Detail[]} details @param {Window} window */
function stretchOfRing(details, window) {
  const middle = (window.from + window.to) / 2;
  const detail = detailAt(details, middle);
  if (!detail || detail.from > window.from || detail.to < window.to || changesWithin(detail, window).length > 100)
    return undefined;
  const { nodes } = detail.run;
  const first = focusNode(detail, middle) - closeUpLanes / 2 + nodes;
  return range(closeUpLanes).map((lane) => (first + lane) % nodes);
}

/** The nodes that hold a token or change in view. @param {Run} run @param {Holding[]} holdings @param {Window} window */
function busyNodes(run, holdings, window) {
  const busy = holdings.filter(([, , from]) => run.algorithm.tokens.length > 0 || from > window.from);
  return [...new Set(busy.map(([node]) => node))].sort((a, b) => a - b);
}

/** Each heading, with a lane for each of these nodes that is under it. @param {Lane[]} lanes @param {number[]} nodes */
function splitGroups(lanes, nodes) {
  const chosen = new Set(nodes);
  return lanes.flatMap((lane) =>
    lane.heading ? lane : lane.nodes.filter((node) => chosen.has(node)).map((node) => laneFor([node])),
  );
}

/**
 * Lanes of a large network hold many nodes each, until so little is in view that a few nodes tell it all.
 * @param {Run} run @param {Detail[]} details @param {Window} window @returns {Lanes | undefined}
 */
export function splitLanes(run, details, window) {
  const { lanes } = usualLanes(run);
  if (lanes.every(({ nodes }) => nodes.length <= 1) || (window.from === 0 && window.to >= run.duration))
    return undefined;
  const holdings = holdingsInView(run, details, window, run.nodes + 4000);
  if (!holdings) return undefined;
  const isGrouped = run.groupedLanes.length > 0;
  const stretch = run.algorithm.site || isGrouped ? undefined : stretchOfRing(details, window);
  const nodes = stretch ?? busyNodes(run, holdings, window);
  if (nodes.length === 0 || nodes.length > mostLanes) return undefined;
  const split = isGrouped ? splitGroups(lanes, nodes) : nodes.map((node) => laneFor([node]));
  return split.length <= lanes.length || !isGrouped ? indexed(split) : undefined;
}
