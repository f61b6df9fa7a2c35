// Draws a network at its positions, and messages on its edges.

import { svg } from "./dom.js";
import { drawFrames } from "./frames.js";
import { condition, drawCard, drawCut, widthOfCard } from "./ring.js";
import { nameOf, realNode } from "./site.js";

const mostLabelled = 60;

/** In the drawing's own units, with y going down. @param {number[][]} positions */
function fitted(positions) {
  const [xs, ys] = [positions.map(([x]) => x), positions.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.max(...ys)];
  const [wide, high] = [Math.max(...xs) - left, top - Math.min(...ys)];
  const scale = Math.min(560 / wide, 400 / high);
  return {
    points: positions.map(([x, y]) => [(x - left) * scale, (top - y) * scale]),
    box: [wide * scale, high * scale],
  };
}

/** @param {Declaration} algorithm @param {number} node @param {Card[]} cards Of its stops. @param {number} radius */
function drawNode(algorithm, node, cards, radius) {
  const tokens = cards.reduce((all, card) => all | card.tokens, 0);
  const held = algorithm.tokens.filter((_, token) => tokens & (1 << token));
  const state = cards.map((card) => card.state).join(" | ");
  const mark = algorithm.marks.findIndex((name) => name.slice("state ".length).split(", ").includes(cards[0].state));
  const colour = algorithm.tokens.length > 0 ? algorithm.tokens.indexOf(held[0]) : mark;
  const flags = [
    cards.some(({ active }) => active) && "active",
    cards[0].down && "down",
    cards[0].waking && "waking",
    tokens && "holding",
  ];
  const text = algorithm.tokens.length > 0 ? held.join("") : state;
  return svg(
    "g",
    { class: ["node", `token-${colour % 6}`, ...flags].filter(Boolean).join(" "), "data-node": node },
    svg("title", {}, `node ${nameOf(algorithm, node)}: ${state}`),
    svg("circle", { r: radius, fill: colour < 0 ? "var(--paper)" : `var(--colour-${colour % 6})` }),
    radius > 8 && svg("text", { class: colour < 0 ? "" : "on-colour", y: 4.5 }, text),
    radius > 8 && svg("text", { class: "name", y: radius + 14 }, nameOf(algorithm, node) + condition(cards[0])),
  );
}

/** @param {Declaration} algorithm @param {Site} site @param {Scene} scene With a card for each stop. */
export function drawNetwork(algorithm, site, { cards, status, flights, hasRadio, cuts }) {
  if (site.positions.length === 0)
    return svg(
      "svg",
      { class: "ring", viewBox: "0 0 460 40" },
      svg("text", { y: 24 }, `The network is too large to draw: ${status.text}.`),
    );
  const { points, box } = fitted(site.positions);
  const radius = points.length <= mostLabelled ? 15 : Math.max(2, Math.min(8, 150 / Math.sqrt(points.length)));
  const broken = new Set(
    cuts.map(({ from, to }) =>
      [from, to]
        .map((stop) => realNode(algorithm, stop))
        .sort()
        .join(),
    ),
  );
  /** @param {number} from @param {number} to @param {string} kind */
  const line = (from, to, kind) =>
    svg("path", {
      class: broken.has([from, to].sort().join()) ? `${kind} broken` : kind,
      d: `M${points[from]}L${points[to]}`,
    });
  const crosses = cuts.map((cut) => {
    const [[x0, y0], [x1, y1]] = [cut.from, cut.to].map((stop) => points[realNode(algorithm, stop)]);
    return drawCut(algorithm, cut, [x0 + 0.42 * (x1 - x0), y0 + 0.42 * (y1 - y0)]);
  });
  /** @type {Card[][]} */
  const cardsAt = points.map(() => []);
  for (const card of cards) cardsAt[realNode(algorithm, card.node)].push(card);

  const messages = flights.map(({ message: { from, to, state, fate }, progress }) => {
    const [[x0, y0], [x1, y1]] = [from, to].map((stop) => points[realNode(algorithm, stop)]);
    const lost = fate === "is lost" && progress > 0.55;
    const along = 0.2 + 0.6 * (lost ? 0.55 : progress);
    const heading = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
    return svg(
      "path",
      {
        class: lost ? "flight lost" : "flight",
        d: lost ? "M-4 0l8 8m0-8l-8 8" : "M5 4l-10-4v8z",
        transform: `translate(${x0 + along * (x1 - x0)} ${y0 + along * (y1 - y0)}) rotate(${heading}) scale(${radius / 15})`,
      },
      svg("title", {}, state),
    );
  });
  const focus = cards.find(({ active }) => active) ?? cards.find(({ tokens }) => tokens) ?? cards[0];
  const shown = { ...focus, lines: focus.lines.slice(0, 12) };
  const cardWidth = widthOfCard(shown);
  return svg(
    "svg",
    {
      class: "ring network",
      viewBox: `-50 -60 ${Math.max(box[0], 120) + 116 + cardWidth} ${Math.max(box[1], 40 + 22 * shown.lines.length) + 104}`,
      role: "img",
      "aria-label": `The network: ${status.text}`,
    },
    svg("text", { class: status.alarm ? "middle alarm" : "middle", x: Math.max(box[0], 120) / 2, y: -34 }, status.text),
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
    ...(hasRadio
      ? drawFrames(algorithm, flights, (stop) => points[realNode(algorithm, stop)])
      : radius > 4
        ? messages
        : []),
    ...crosses,
    ...cardsAt.map((own, node) =>
      svg("g", { transform: `translate(${points[node]})` }, drawNode(algorithm, node, own, radius)),
    ),
    drawCard(algorithm, shown, [Math.max(box[0], 120) + 56 + cardWidth / 2, 36 + 11 * shown.lines.length], cardWidth),
  );
}
