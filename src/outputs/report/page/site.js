// Who is whose neighbour. On a tour, changes and messages speak of stops, and lanes and drawings of real nodes.

import { bisect, range } from "./numbers.js";

/** @param {Run} run */
export function stopCount({ algorithm, nodes }) {
  return algorithm.site?.tour.length || nodes;
}

/** @param {Declaration} algorithm @param {number} stop */
export function realNode({ site }, stop) {
  return site?.tour[stop] ?? stop;
}

/** @param {Declaration} algorithm @param {number} node */
export function stopsAt({ site }, node) {
  return site?.tour.length ? range(site.tour.length).filter((stop) => site.tour[stop] === node) : [node];
}

/** @param {Declaration} algorithm @param {number} node */
export function nameOf({ site }, node) {
  return site?.names[node] ?? String(node);
}

/** `3`, `gate`, or on a tour `gate (stop 4)`. @param {Declaration} algorithm @param {number} stop */
export function stopName(algorithm, stop) {
  return nameOf(algorithm, realNode(algorithm, stop)) + (algorithm.site?.tour.length ? ` (stop ${stop})` : "");
}

/** By port. @param {Run} run @param {number} stop */
export function neighboursOf(run, stop) {
  const { site } = run.algorithm;
  if (site && site.tour.length === 0) return site.neighbours[stop];
  const stops = stopCount(run);
  return [(stop + stops - 1) % stops, (stop + 1) % stops];
}

/** The ports whose caches a link feeds. @param {Run} run @param {number} stop */
export function portsHeard(run, stop) {
  return run.algorithm.bothWays ? range(neighboursOf(run, stop).length) : [0];
}

/** The port that leads back. @param {Run} run @param {number} stop @param {number} port */
export function backPort(run, stop, port) {
  const others = neighboursOf(run, neighboursOf(run, stop)[port]);
  return others.length > 2 ? bisect(others, (other) => other < stop) : others.indexOf(stop);
}

/** What the timeline shades. @param {Declaration[]} algorithms */
export function shadeName(algorithms) {
  const blind = algorithms.some(({ wakes }) => wakes) ? "blind interval" : "gap";
  if (!algorithms.some(({ hasSafe }) => hasSafe)) return blind;
  return algorithms.some(({ tokens }) => tokens.length > 0) ? `${blind} or unsafe interval` : "unsafe interval";
}

/** `gate, drive and 3 more`. @param {string[]} names The first few. @param {number} count Of all. */
function listSome(names, count) {
  const parts = count > names.length ? [...names, `${count - names.length} more`] : names;
  return [parts.slice(0, -1).join(", "), parts.at(-1)].filter(Boolean).join(" and ");
}

/** @param {Declaration} algorithm @param {number[]} nodes */
export function listNames(algorithm, nodes, most = 4) {
  return listSome(
    nodes.slice(0, most).map((node) => nameOf(algorithm, node)),
    nodes.length,
  );
}

/** @param {Declaration} algorithm @param {number[]} zones @param {number} count Of all, if these are the first few. */
export function listZones(algorithm, zones, count = zones.length) {
  return listSome(
    zones.slice(0, 4).map((zone) => algorithm.zones[zone].name),
    count,
  );
}

/** @param {Declaration} algorithm @param {Set<number>} holders Real nodes. */
export function unheldZones({ zones }, holders) {
  return zones.flatMap(({ nodes }, zone) => (nodes.some((node) => holders.has(node)) ? [] : zone));
}

/** The line under the number of holders. @param {Declaration} algorithm @param {Scene} scene */
export function zoneStatus(algorithm, { unheld }) {
  if (!unheld || algorithm.zones.length === 0) return "";
  if (unheld.length === 0) return "every zone has a holder";
  return `no holder in ${unheld.length > 1 ? "zones" : "zone"} ${listZones(algorithm, unheld)}`;
}
