// What the checker found, and its counterexamples step by step.
import { primer } from "./captions.js";
import { button, html, menu, refill, section } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { drawNetwork } from "./network.js";
import { clamp, counted, range } from "./numbers.js";
import { drawRing, nodesShown } from "./ring.js";
import { saveFigure, saveTable } from "./save.js";
import { stopName } from "./site.js";
import { heading, reproduction } from "./summary.js";
import { explained } from "./terms.js";
import { choose, chosenNumber, watch } from "./view.js";

/** Event i of a message-passing counterexample happens at i times this. */
const eventPitch = 1e6;

/** @param {Check} check @param {string} folder */
export function checkSection({ title, outcome, text, command }, folder) {
  return html(
    "section",
    { class: "summary" },
    heading(title, outcome),
    html("pre", { tabindex: 0 }, ...explained(text)),
    reproduction(command, folder),
  );
}

/** @param {string[]} lines @param {number} current @param {(line: number) => void} show */
function storyList(lines, current, show) {
  const items = lines.map((line, event) => button(`event-${event}`, line, "Show this moment", () => show(event)));
  items[current]?.setAttribute("aria-current", "true");
  return html("ol", { start: 0 }, ...items.map((item) => html("li", {}, item)));
}

/** @param {number} last @param {number} start @param {boolean} reached */
function loopNotice(last, start, reached) {
  const words = `At line ${last} all is as it was at line ${start}, so the loop can go round for ever.`;
  return html(
    "p",
    { id: "loop", class: reached ? "why" : "hint" },
    reached && html("b", {}, "The end of the loop. "),
    words,
  );
}

/** A message-passing counterexample, and a way to step through it by its events. @param {Check} check @param {import("./cursor.js").Cursor} cursor */
export function tellStory({ story, isLoop }, cursor) {
  const last = story.length - 1;
  const current = () => Math.min(Math.floor(cursor.time / eventPitch), last);
  /** @param {number} event */
  const show = (event) => cursor.moveTo(clamp(event, 0, last) * eventPitch);
  const list = html("div");
  watch(["at"], () =>
    refill(list, storyList(story, current(), show), isLoop && loopNotice(last, 0, current() === last)),
  );
  const save = saveTable("story", () => [["event", "what happens"], ...story.map((line, event) => [event, line])]);
  return {
    /** @param {1 | -1} direction */
    step: (direction) => show(current() + direction),
    element: section(
      "story",
      "The counterexample, step by step",
      list,
      html("span", { class: "save" }, "save as", save),
    ),
  };
}

/** @param {Declaration} algorithm @param {Witness["rows"][number]} row */
function drawRow(algorithm, { cells, legitimate, moves }) {
  const holders = cells.flatMap(([, tokens], node) => (tokens ? node : []));
  const shown = algorithm.site ? range(cells.length) : nodesShown(cells.length, moves[0]?.[0] ?? holders[0] ?? 0);
  const cards = shown.map((node) => {
    const [state, tokens, enabled] = cells[node];
    const lines = [{ text: enabled.length > 0 ? `can run ${enabled.join(", ")}` : "waits", stale: false }];
    return { node, state, tokens, lines, down: false, active: moves.some(([mover]) => mover === node) };
  });
  const status = { text: legitimate ? "legitimate" : "not legitimate", alarm: !legitimate };
  const scene = { cards, status, holders, flights: [], cuts: [] };
  return algorithm.site ? drawNetwork(algorithm, algorithm.site, scene) : drawRing(algorithm, cells.length, scene);
}

/** @param {Check} check */
export function witnessSection({ algorithm, witnesses }) {
  const which = () => clamp(Math.floor(chosenNumber("witness", 0)), 0, witnesses.length - 1);
  const rows = () => witnesses[which()].rows;
  const row = () => clamp(Math.floor(chosenNumber("row", 0)), 0, rows().length - 1);
  /** @param {number} by */
  const step = (by) => () => choose({ row: clamp(row() + by, 0, rows().length - 1) });
  const configurations = () => rows().map(({ cells }) => cells.map(([state]) => state).join(" "));
  listenForKeys({ ",": step(-1), ".": step(1) });

  const stage = html("div", { class: "stage" });
  watch(["witness", "row"], () => {
    const lines = configurations();
    const last = lines.length - 1;
    const loopStart = lines.indexOf(lines[last]);
    const next = rows()[row()].moves.map(([node, rule]) =>
      html("p", {}, `Next, node ${stopName(algorithm, node)} runs rule ${rule} (${algorithm.rules[rule - 1]}).`),
    );
    refill(
      stage,
      drawRow(algorithm, rows()[row()]),
      html(
        "div",
        { class: "captions" },
        html("p", { class: "headline" }, `After ${row()} of ${counted(last, "step")}`),
        ...next,
        loopStart < last && loopNotice(last, loopStart, row() === last),
        html(
          "div",
          { id: "story" },
          storyList(lines, row(), (line) => choose({ row: line })),
        ),
      ),
    );
  });
  const figure = {
    name: "moment",
    get title() {
      return `After ${counted(row(), "step")} of ${witnesses[which()].title}`;
    },
    drawings: () => [drawRow(algorithm, rows()[row()])],
    table: () => [["step", "states"], ...configurations().map((states, index) => [index, states])],
  };
  return section(
    "player",
    "Step by step",
    html(
      "div",
      { class: "controls" },
      button("back", "‹ Back", "Key: comma", step(-1)),
      button("forward", "Next ›", "Key: full stop", step(1)),
      menu(
        "witness",
        "showing",
        witnesses.map(({ title }, index) => [String(index), title]),
        String(which()),
        (witness) => choose({ witness, row: null }),
      ),
      saveFigure(figure),
    ),
    html("div", { class: "single" }, stage),
    primer(algorithm),
  );
}
