// The spread of the gaps' lengths, and who held the tokens.
import { html, shortened, svg, widthOf } from "./dom.js";
import { figureSection } from "./figure.js";
import { duration } from "./numbers.js";
import { nameOf, shadeName } from "./site.js";

const barPitch = 19;

/** @typedef {{label: string, value: number, text: string}} Bar */

/** @param {string} title @param {string} colour @param {Bar[]} rows @param {Bar[]} all Those of every run, which share one scale. */
function drawBars(title, colour, rows, all) {
  const width = Math.min(520, innerWidth - 44);
  const left = Math.min(150, Math.max(0, ...all.map(({ label }) => widthOf(label)))) + 8;
  const most = Math.max(...all.map(({ value }) => value));
  const top = title ? 22 : 0;
  return svg(
    "svg",
    { class: "bars", width, viewBox: `0 0 ${width} ${top + barPitch * Math.max(1, rows.length)}` },
    title && svg("text", { class: "title", y: 13 }, shortened(title, 0.85 * width)),
    rows.length === 0 && svg("text", { y: top + 13 }, "There was none."),
    ...rows.map(({ label, value, text }, row) => {
      const length = value > 0 ? Math.max(2, ((width - left - 64) * value) / most) : 0;
      return svg(
        "g",
        { transform: `translate(${left} ${top + barPitch * row})` },
        svg("text", { x: -8, y: 13, "text-anchor": "end" }, shortened(label, 150)),
        svg("rect", { y: 2, width: length, height: 14, rx: 2, fill: `var(--${colour})` }),
        svg("text", { class: "value", x: length + 6, y: 13 }, text),
      );
    }),
  );
}

/** @param {Run[]} runs */
export function distributionSections(runs) {
  /** @param {Run} run */
  const titleOf = (run) => (runs.length > 1 ? run.summary.label : "");
  /** @param {Run} run */
  const lengths = (run) =>
    run.gapLengths.map(([atLeast, below, value]) => ({
      label: `${duration(atLeast)} to ${duration(below)}`,
      value,
      text: value.toLocaleString("en"),
    }));
  /** @param {Run} run */
  const shares = (run) =>
    run.holding.map(([first, last, value]) => ({
      label: first === last ? `node ${nameOf(run.algorithm, first)}` : `nodes ${first} to ${last}`,
      value,
      text: `${(100 * value).toPrecision(3)}%`,
    }));
  return html(
    "div",
    { class: "columns" },
    runs.some(({ algorithm }) => algorithm.level !== "stale_caches") &&
      figureSection({
        name: "lengths",
        title: `Lengths of ${shadeName(runs.map(({ algorithm }) => algorithm))}s`,
        drawings: () => runs.map((run) => drawBars(titleOf(run), "gap", lengths(run), runs.flatMap(lengths))),
        table: () => [
          ["run", "at least (s)", "below (s)", "count"],
          ...runs.flatMap(({ summary, gapLengths }) =>
            gapLengths.map(([atLeast, below, count]) => [summary.label, atLeast / 1e9, below / 1e9, count]),
          ),
        ],
      }),
    runs.some(({ algorithm }) => algorithm.tokens.length > 0) &&
      figureSection({
        name: "shares",
        title: "Share of the time that each node held a token",
        drawings: () => runs.map((run) => drawBars(titleOf(run), "colour-0", shares(run), runs.flatMap(shares))),
        table: () => [
          ["run", "nodes", "share"],
          ...runs.flatMap((run) => shares(run).map(({ label, value }) => [run.summary.label, label, value])),
        ],
      }),
  );
}
