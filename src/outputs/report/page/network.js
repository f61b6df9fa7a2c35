// Draws a network at its positions, and messages on its edges.
import { seriesCount } from "./constants.js";
import { svg, widthOf } from "./dom.js";
import { drawFrames, fails } from "./frames.js";
import { markPatches, patch } from "./legend.js";
import { condition, drawCard, drawCut, drawZoneStatus, sizeOfCard } from "./ring.js";
import { listNames, nameOf, realNode, zoneStatus } from "./site.js";
import { labelOf, layOutSite } from "./site_layout.js";

const mostCachesShown = 12;

/** A place among the colours, or -1. @param {Declaration} algorithm @param {Card[]} cards */
function colourOf({ tokens, marks }, cards) {
  if (tokens.length > 0) return tokens.findIndex((_, token) => cards.some((card) => card.tokens & (1 << token)));
  return cards[0].mark ?? marks.findIndex((name) => name.slice("state ".length).split(", ").includes(cards[0].state));
}

/** @param {Declaration} algorithm @param {Site} site @param {SiteLayout} layout @param {number} node @param {Card[]} cards Of its stops. */
function drawNode(algorithm, site, { points, radius, labels }, node, cards) {
  const held = algorithm.tokens.filter((_, token) => cards.some(({ tokens }) => tokens & (1 << token)));
  const state = cards
    .map((card) => card.state)
    .filter(Boolean)
    .join(" | ");
  const colour = colourOf(algorithm, cards);
  const flags = [
    cards.some(({ active }) => active) && "active",
    cards[0].down && "down",
    cards.some(({ waking }) => waking) && "waking",
    held.length > 0 && "holding",
  ];
  const text = algorithm.tokens.length > 0 ? held.join("") : state;
  const label = labels[node];
  const arm = 0.7 * radius;
  return svg(
    "g",
    {
      class: ["node", `token-${colour % seriesCount}`, ...flags].filter(Boolean).join(" "),
      "data-node": node,
      transform: `translate(${points[node]})`,
    },
    svg("title", {}, `node ${nameOf(algorithm, node)}${condition(cards[0])}${state && `: ${state}`}`),
    svg("circle", { r: radius, fill: colour < 0 ? "var(--paper)" : `var(--colour-${colour % seriesCount})` }),
    cards[0].down && svg("path", { class: "cross", d: `M${-arm} ${-arm}L${arm} ${arm}M${arm} ${-arm}L${-arm} ${arm}` }),
    radius > 8 && widthOf(text, 13) < 2 * radius && svg("text", { class: colour < 0 ? "" : "on-colour", y: 4.5 }, text),
    label &&
      svg(
        "text",
        { class: "name", y: 4.5, transform: `translate(${label.x} ${label.y}) rotate(${label.angle})` },
        labelOf(site, node),
      ),
  );
}

/** @param {Scene["flights"][number]} flight @param {(stop: number) => number[]} placeOf @param {number} radius */
function drawMessage({ message, progress }, placeOf, radius) {
  const [[x0, y0], [x1, y1]] = [message.from, message.to].map(placeOf);
  const lost = fails(message) && progress > 0.55;
  const along = 0.2 + 0.6 * (lost ? 0.55 : progress);
  const heading = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
  return svg(
    "path",
    {
      class: lost ? "flight lost" : "flight",
      d: lost ? "M-4 0l8 8m0-8l-8 8" : "M5 4l-10-4v8z",
      transform: `translate(${x0 + along * (x1 - x0)} ${y0 + along * (y1 - y0)}) rotate(${heading}) scale(${radius / 15})`,
    },
    svg("title", {}, message.state),
  );
}

/** @param {Declaration} algorithm @param {Site} site @param {number[][]} points @param {Scene} scene */
function drawEdges(algorithm, site, points, { cards, cuts }) {
  /** @param {number[]} nodes */
  const keyOf = (nodes) => nodes.sort().join();
  const broken = new Set(cuts.map(({ from, to }) => keyOf([from, to].map((stop) => realNode(algorithm, stop)))));
  /** @param {number} from @param {number} to @param {string} kind */
  const line = (from, to, kind) =>
    svg("path", {
      class: broken.has(keyOf([from, to])) ? `${kind} broken` : kind,
      d: `M${points[from]}L${points[to]}`,
    });
  return [
    ...site.neighbours.flatMap((others, node) =>
      others.filter((other) => node < other).map((other) => line(node, other, "edge")),
    ),
    ...site.tour.map((node, stop) => line(node, site.tour[(stop + 1) % site.tour.length], "edge tour")),
    ...cards.flatMap(({ node, lines }) =>
      lines.flatMap(({ stale, absent, of }) =>
        (stale || absent) && of !== undefined
          ? line(realNode(algorithm, node), realNode(algorithm, of), stale ? "edge stale" : "edge absent")
          : [],
      ),
    ),
  ];
}

/** The real nodes that hold, by name. @param {Declaration} algorithm @param {Scene} scene */
export function holderNames(algorithm, { holders }) {
  const nodes = [...new Set(holders.map((stop) => realNode(algorithm, stop)))];
  nodes.sort((a, b) => a - b);
  return listNames(algorithm, nodes);
}

/** @param {Declaration} algorithm @param {Site} site @param {Scene} scene With a card for each stop. @param {number[]} room Its width and height. */
export function drawNetwork(algorithm, site, scene, room) {
  const { cards, status, flights, hasRadio, cuts } = scene;
  const names = holderNames(algorithm, scene);
  const text = site.positions.length > 0 ? status.text + (names && `: ${names}`) : `Too large to draw. ${status.text}`;
  const headline = svg("text", { class: status.alarm ? "middle alarm" : "middle" }, text);
  const zones = zoneStatus(algorithm, scene);
  const leastWidth = 1.15 * Math.max(widthOf(text, 19), widthOf(zones, 14));
  // The room is kept while the holders are unknown, so that the drawing does not jump.
  const below = algorithm.zones.length > 0 ? 20 : 0;
  if (site.positions.length === 0) {
    const viewBox = `${-leastWidth / 2} -24 ${leastWidth} ${40 + below}`;
    return svg("svg", { class: "ring", viewBox }, headline, drawZoneStatus(algorithm, scene, [0, below]));
  }

  const layout = layOutSite(site, room);
  const { points, radius, box } = layout;
  /** @param {number} stop */
  const placeOf = (stop) => points[realNode(algorithm, stop)];
  const crosses = cuts.map((cut) => {
    const [[x0, y0], [x1, y1]] = [cut.from, cut.to].map(placeOf);
    return drawCut(algorithm, cut, [x0 + 0.42 * (x1 - x0), y0 + 0.42 * (y1 - y0)]);
  });
  /** @type {Card[][]} */
  const cardsAt = points.map(() => []);
  for (const card of cards) cardsAt[realNode(algorithm, card.node)].push(card);
  const middle = (box.left + box.right) / 2;
  const width = Math.max(box.right - box.left, leastWidth, room[0]);
  const top = box.top - 36 - below;
  headline.setAttribute("transform", `translate(${middle} ${top + 24})`);
  const inUnheldZone = new Set(scene.unheld?.flatMap((zone) => algorithm.zones[zone].nodes));
  return svg(
    "svg",
    {
      class: "ring network",
      width,
      viewBox: `${middle - width / 2} ${top} ${width} ${box.bottom - top}`,
      role: "img",
      "aria-label": `The network: ${[text, zones].filter(Boolean).join("; ")}`,
    },
    headline,
    drawZoneStatus(algorithm, scene, [middle, box.top - 12]),
    ...[...inUnheldZone].map((node) =>
      svg("circle", { class: "unheld", cx: points[node][0], cy: points[node][1], r: 1.6 * radius }),
    ),
    ...drawEdges(algorithm, site, points, scene),
    ...(hasRadio ? drawFrames(algorithm, flights, placeOf) : []),
    ...(hasRadio || radius <= 4 ? [] : flights.map((flight) => drawMessage(flight, placeOf, radius))),
    ...crosses,
    ...cardsAt.map((own, node) => drawNode(algorithm, site, layout, node, own)),
  );
}

/** The card of the node that last acted, which stands apart from the network. @param {Declaration} algorithm @param {Scene} scene */
export function drawFocus(algorithm, { cards }) {
  const focus = cards.find(({ active }) => active) ?? cards.find(({ tokens }) => tokens) ?? cards[0];
  const shown = { ...focus, lines: focus.lines.slice(0, mostCachesShown) };
  const { width, height } = sizeOfCard(algorithm, shown);
  const viewBox = `${-width / 2 - 10} ${-height / 2 - 24} ${width + 20} ${height + 34}`;
  return svg("svg", { class: "focus", width: width + 20, viewBox }, drawCard(algorithm, shown, [0, 0], width));
}

/** What the marks in a scene mean. @param {Declaration} algorithm @param {Site} site @param {Scene} scene @returns {LegendItem[]} */
export function networkLegend({ tokens, marks }, site, { cards, cuts, flights, hasRadio, unheld = [] }) {
  /** @param {string} text @param {string} group @param {string} kind @param {string} d */
  const sign = (text, group, kind, d) => ({
    text,
    width: 24,
    swatch: () => svg("g", { class: group }, svg("path", { class: kind, d })),
  });
  /** @param {string} text @param {string} kind */
  const edge = (text, kind) => sign(text, "network", `edge ${kind}`, "M0 6h24");
  const lines = cards.flatMap((card) => card.lines);
  return [
    ...markPatches(marks.map((name) => (tokens.length > 0 ? `holds ${name}` : name))),
    cards.some(({ waking }) => waking) && patch("waking", "waking"),
    cards.some(({ down }) => down) && sign("down", "node", "cross", "M7 1l10 10m0-10l-10 10"),
    unheld.length > 0 && sign("in a zone with no holder", "", "unheld", "M6 6a6 6 0 1 0 0-.1z"),
    edge("link", ""),
    site.tour.length > 0 && edge("tour", "tour"),
    lines.some(({ stale }) => stale) && edge("stale cache", "stale"),
    lines.some(({ absent }) => absent) && edge("taken for absent", "absent"),
    cuts.length > 0 && sign("link is cut", "cut", "", "M7 1l10 10m0-10l-10 10"),
    flights.length > 0 && !hasRadio && sign("message", "network", "flight", "M18 6l-12-5v10z"),
    flights.length > 0 && hasRadio && sign("frame on the air", "", "frame", "M6 6a6 6 0 1 0 0-.1z"),
  ].flatMap((item) => item || []);
}
