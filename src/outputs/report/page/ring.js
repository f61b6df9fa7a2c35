// Draws a ring of cards, and messages between them.
import { seriesCount } from "./constants.js";
import { svg, widthOf } from "./dom.js";
import { drawFrames, drawSign, fails } from "./frames.js";
import { range } from "./numbers.js";
import { stopName, zoneStatus } from "./site.js";

const leastCardWidth = 124;

/** A longer state is spelt out, a variable to a line. */
const longestInOneLine = 12;

/** The middle of a number of many digits says nothing to the eye. @param {string} text */
function brief(text) {
  return text.replace(/(\d{3})\d{7,}(\d{3})/g, "$1…$2");
}

/** @param {Declaration} algorithm @param {string} state */
function byName({ variables }, state) {
  return state === "" ? [] : state.split(".").map((value, place) => `${variables[place]} = ${value}`);
}

/** @param {Declaration} algorithm @param {Card} card */
function titleOf(algorithm, card) {
  const isNamed = algorithm.site?.names.length || algorithm.site?.tour.length;
  return `${isNamed ? "" : "node "}${stopName(algorithm, card.node)}${condition(card)}`;
}

/** @param {Declaration} algorithm @param {Card} card */
export function sizeOfCard(algorithm, card) {
  const spelt = card.state.length > longestInOneLine ? byName(algorithm, card.state).map(brief) : [];
  const texts = [...spelt, ...card.lines.map(({ text }) => brief(text))];
  const widths = [
    leastCardWidth,
    spelt.length > 0 ? 0 : 13 * card.state.length + 12,
    algorithm.site ? widthOf(titleOf(algorithm, card), 13) + 20 : 0,
    ...texts.map((text) => 7.9 * text.length + 26),
  ];
  const cachesAt = spelt.length > 0 ? 35 + 17 * spelt.length : 57;
  return { width: Math.max(...widths), height: cachesAt + 5 + 22 * card.lines.length, spelt, cachesAt };
}

/** @param {Card} card */
export function condition({ down, waking }) {
  return down ? " is down" : waking ? " is waking" : "";
}

/** All of a small ring, or the nodes around one of a large ring. @param {number} nodes @param {number} focus */
export function nodesShown(nodes, focus) {
  if (nodes <= (innerWidth < 600 ? 6 : innerHeight < 850 ? 7 : 10)) return range(nodes);
  return range(5).map((place) => (focus - 2 + place + nodes) % nodes);
}

/** @param {Declaration} algorithm @param {Card} card @param {number[]} centre @param {number} cardWidth */
export function drawCard(algorithm, card, [x, y], cardWidth) {
  const { node, state, tokens, down, active, lines } = card;
  const { height, spelt, cachesAt } = sizeOfCard(algorithm, card);
  const held = algorithm.tokens.map((name, token) => ({ name, token })).filter(({ token }) => tokens & (1 << token));
  // Above the card, clear of its label, and smaller when they are many.
  const widths = held.map(({ name }) => 16 + 10 * name.length);
  const total = widths.reduce((sum, width) => sum + width + 2, 0);
  const scale = Math.min(1, (cardWidth + 8) / total);
  const chips = held.map(({ name, token }, place) => {
    const left = widths.slice(0, place).reduce((sum, width) => sum + width + 2, -total);
    return svg(
      "g",
      {
        class: `token token-${token % seriesCount}`,
        transform: `translate(${cardWidth + 6} 6) scale(${scale}) translate(${left} -26)`,
      },
      svg("rect", { width: widths[place], height: 26, rx: 13, fill: `var(--colour-${token % seriesCount})` }),
      svg("text", { x: widths[place] / 2, y: 18 }, name),
    );
  });
  const rows = lines.map(({ text, stale }, row) =>
    svg(
      "g",
      { class: stale ? "cache stale" : "cache", transform: `translate(5 ${cachesAt + 22 * row})` },
      svg("rect", { width: cardWidth - 10, height: 20, rx: 4 }),
      svg("text", { x: 5, y: 14.5 }, brief(text)),
      stale && svg("text", { class: "flag", x: cardWidth - 14, y: 14.5 }, text.length > 9 ? "!" : "stale"),
    ),
  );
  const classes = ["card", tokens && "holding", active && "active", down && "down"].filter(Boolean).join(" ");
  return svg(
    "g",
    { class: classes, "data-node": node, transform: `translate(${x - cardWidth / 2} ${y - height / 2})` },
    svg("title", {}, byName(algorithm, state).join(", ")),
    svg("rect", { width: cardWidth, height, rx: 10 }),
    svg("text", { class: "name", x: 10, y: 22 }, titleOf(algorithm, card)),
    spelt.length === 0 && svg("text", { class: "state", x: cardWidth / 2, y: 47 }, state),
    ...spelt.map((text, row) => svg("text", { class: "variable", x: 10, y: 42 + 17 * row }, text)),
    ...chips,
    ...rows,
  );
}

/** @param {Declaration} algorithm @param {Cut} cut @param {number[]} centre */
export function drawCut(algorithm, { from, to }, centre) {
  const words = `the link from node ${stopName(algorithm, from)} to node ${stopName(algorithm, to)} is cut`;
  return drawSign("cut", centre, "M-7-7l14 14m0-14l-14 14", words);
}

/** @param {Declaration} algorithm @param {Scene} scene @param {number[]} centre */
export function drawZoneStatus(algorithm, scene, [x, y]) {
  const text = zoneStatus(algorithm, scene);
  return text && svg("text", { class: scene.unheld?.length ? "zones alarm" : "zones", x, y }, text);
}

/** @param {Declaration} algorithm @param {number} nodes How many the whole ring has. @param {Scene} scene */
export function drawRing(algorithm, nodes, scene) {
  const { cards, status, flights, hasRadio, cuts, holders } = scene;
  const whole = cards.length === nodes;
  const places = cards.length + (whole ? 0 : 1);
  const sizes = cards.map((card) => sizeOfCard(algorithm, card));
  const cardWidth = Math.max(...sizes.map(({ width }) => width));
  const taller = Math.max(0, ...sizes.map(({ height }) => height - 106)) / 2;
  const radius = (Math.max(160, 37 * places) * cardWidth) / leastCardWidth;
  /** @param {number} place */
  const at = (place, outwards = 0) => {
    const angle = (2 * Math.PI * (whole ? place : place - 2)) / places;
    return [(radius + outwards) * Math.sin(angle), -(radius + outwards) * Math.cos(angle)];
  };
  /** @param {number} stop */
  const placeOf = (stop) => {
    const place = cards.findIndex(({ node }) => node === stop);
    return place < 0 ? undefined : at(place);
  };
  const margin = ((cardWidth / 2 + 4) / (2 * Math.PI * radius)) * places;
  const messages = flights.flatMap(({ message: { from, to, side, state, fate }, progress }) => {
    const place = cards.findIndex(({ node }) => node === from);
    if (!cards.some(({ node }) => node === to)) return [];
    const lost = fails({ fate }) && progress > 0.55;
    const way = side ? 1 : -1;
    const along = place + way * (margin + (1 - 2 * margin) * (lost ? 0.55 : progress));
    const [x, y] = at(along, 17 * way);
    const heading = (Math.atan2(y, x) * 180) / Math.PI + 90 * way;
    const width = 12 + 8 * (state.length + (lost ? 2 : 0));
    return svg(
      "g",
      { class: lost ? "message lost" : "message", transform: `translate(${x} ${y})` },
      !lost &&
        svg("path", {
          d: `M0 0H${Math.abs(y) > radius / 2 ? width / 2 + 10 : 24}m-6-4l6 4-6 4`,
          transform: `rotate(${heading})`,
        }),
      svg("rect", { x: -width / 2, y: -10, width, height: 20, rx: 10 }),
      svg("text", { y: 4.5 }, lost ? `× ${state}` : state),
    );
  });
  /** The cuts between a card and the next. @param {number} place */
  const cutsAfter = (place) => {
    const ends = [cards[place]?.node, (cards[place]?.node + 1) % nodes];
    return cuts.filter(({ from, to }) => ends.includes(from) && ends.includes(to));
  };
  const arcs = range(places).flatMap((place) => [
    svg("path", {
      class: cutsAfter(place).length > 0 ? "arc broken" : "arc",
      d: `M${at(place)}A${radius} ${radius} 0 0 1 ${at(place + 1)}`,
    }),
    ...cutsAfter(place).map((cut) =>
      drawCut(algorithm, cut, at(place + 0.5, cut.from === cards[place].node ? 17 : -17)),
    ),
  ]);
  const elsewhere = holders.filter((holder) => !cards.some(({ node }) => node === holder));
  const rest = [
    `${nodes - cards.length} more nodes`,
    elsewhere.length > 0 &&
      `holding there: ${elsewhere.slice(0, 4).join(", ")}${elsewhere.length > 4 ? ` and ${elsewhere.length - 4} more` : ""}`,
  ].flatMap((text, row) =>
    text && !whole ? svg("text", { class: "middle rest", y: radius + 24 + 18 * row }, text) : [],
  );
  const lowest = Math.max(radius - 30, ...cards.map((_, place) => at(place)[1] + 25));
  const [side, above] = [radius + cardWidth / 2 + 8, radius + 78 + taller];
  const box = [-side, -above, 2 * side, above + lowest + 62 + taller];
  return svg(
    "svg",
    { class: "ring", width: box[2], viewBox: box.join(" "), role: "img", "aria-label": `The ring: ${status.text}` },
    ...arcs,
    svg("text", { class: status.alarm ? "middle alarm" : "middle", y: 14 }, status.text),
    drawZoneStatus(algorithm, scene, [0, 34]),
    ...rest,
    ...(hasRadio ? drawFrames(algorithm, flights, placeOf) : []),
    ...cards.map((card, place) => drawCard(algorithm, card, at(place), cardWidth)),
    ...(hasRadio ? [] : messages),
  );
}
