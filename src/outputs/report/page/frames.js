// Draws what is on the air: one wave for each frame, and a mark where it fails.
import { svg } from "./dom.js";
import { bisect } from "./numbers.js";
import { listNames, nameOf, neighboursOf, realNode, stopsAt } from "./site.js";

/** @param {Pick<Message, "fate">} message */
export function fails({ fate }) {
  return fate.startsWith("is lost") || fate === "collides";
}

/** The other frames that were on the air at the receiver of one that collides, one for each sender. @param {Detail} detail @param {Message} message @returns {Message[]} */
export function rivalsOf({ run, messagesOn }, { from, to, entered, due, fate }) {
  if (fate !== "collides") return [];
  const { algorithm } = run;
  const receiver = realNode(algorithm, to);
  const inRange = new Set([receiver, ...(algorithm.site?.neighbours[receiver] ?? neighboursOf(run, to))]);
  inRange.delete(realNode(algorithm, from));
  return [...inRange].flatMap((sender) => {
    const frame = stopsAt(algorithm, sender)
      .flatMap((stop) => messagesOn[stop])
      .map((link) => link[bisect(link, (other) => other.due <= entered)])
      .find((other) => other?.entered < due);
    if (!frame) return [];
    // On a tour, a frame also reaches neighbours that it has no message for.
    return sender === receiver ? frame : { ...frame, to, fate };
  });
}

/** The end of a sentence about a collision. @param {Detail} detail @param {Message} message */
export function tellRivals(detail, message) {
  const { algorithm } = detail.run;
  const receiver = realNode(algorithm, message.to);
  const senders = rivalsOf(detail, message).map(({ from }) => realNode(algorithm, from));
  const others = senders.filter((sender) => sender !== receiver);
  const frames = [
    others.length > 0 &&
      `the ${others.length > 1 ? "frames from nodes" : "frame from node"} ${listNames(algorithm, others)}`,
    senders.includes(receiver) && `the frame that node ${nameOf(algorithm, receiver)} itself sends`,
  ].filter(Boolean);
  return frames.length > 0 ? ` with ${frames.join(", and with ")}` : "";
}

/** A mark with words for its tip. @param {string} kind @param {number[]} centre @param {string} d @param {string} words */
export function drawSign(kind, centre, d, words) {
  return svg("g", { class: kind, transform: `translate(${centre})` }, svg("title", {}, words), svg("path", { d }));
}

/** @param {Declaration} algorithm @param {Scene["flights"]} flights @param {(stop: number) => number[] | undefined} placeOf */
export function drawFrames(algorithm, flights, placeOf) {
  /** @type {Map<number, {centre: number[], reach: number, progress: number}>} */
  const frames = new Map();
  const marks = flights.flatMap(({ message, progress }) => {
    const [centre, end] = [placeOf(message.from), placeOf(message.to)];
    if (!centre || !end) return [];
    const sender = realNode(algorithm, message.from);
    const length = Math.hypot(end[0] - centre[0], end[1] - centre[1]);
    frames.set(sender, { centre, progress, reach: Math.max(length, frames.get(sender)?.reach ?? 0) });
    if (!fails(message)) return [];
    const spot = centre.map((start, axis) => start + 0.65 * (end[axis] - start));
    const shape = message.fate === "collides" ? "M-8 0h16M0-8v16M-6-6l12 12m0-12l-12 12" : "M-5-5l10 10m0-10l-10 10";
    return drawSign("failure", spot, shape, `the frame from node ${nameOf(algorithm, sender)} ${message.fate} here`);
  });
  const waves = [...frames].map(([sender, { centre, reach, progress }]) =>
    svg(
      "circle",
      { class: "frame", cx: centre[0], cy: centre[1], r: reach * (0.55 + 0.45 * progress) },
      svg("title", {}, `node ${nameOf(algorithm, sender)} is on the air`),
    ),
  );
  return [...waves, ...marks];
}
