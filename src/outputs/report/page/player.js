// The ring at the cursor's time, with the controls that move the cursor.
import { primer } from "./captions.js";
import { button, html, omission, refill, section } from "./dom.js";
import { lacksHoldings } from "./holdings.js";
import { listenForKeys } from "./keys.js";
import { holderNames } from "./network.js";
import { clamp, duration, exactTime, parseTime, seconds } from "./numbers.js";
import { detailAt } from "./recording.js";
import { saveFigure } from "./save.js";
import { captionMoment, sceneInFull, sceneInOutline } from "./scene.js";
import { drawScene, sceneLegend, showCaptions, showScene } from "./stage.js";
import { explained } from "./terms.js";
import { chosenNumber, menu, watch } from "./view.js";

/** @typedef {import("./cursor.js").Cursor} Cursor */

/** @param {Cursor} cursor @param {() => void} pause */
function clockInput(cursor, pause) {
  const clock = html("input", { id: "clock", size: 18, title: "Seconds, or a time such as 500ms", onfocus: pause });
  clock.oninput = () => clock.setCustomValidity("");
  clock.onchange = () => {
    const time = parseTime(clock.value);
    if (!Number.isFinite(time)) {
      clock.setCustomValidity("Give seconds, or a time such as 500ms or 2min.");
      return clock.reportValidity();
    }
    cursor.moveTo(time);
    clock.value = seconds(cursor.time);
    clock.blur();
  };
  watch(["at"], () => {
    clock.value = seconds(cursor.time);
    clock.setCustomValidity("");
  });
  return clock;
}

/** Where steps go by handovers, this says so and offers to skip to the next messages. @param {Cursor} cursor */
function edgeNotice(cursor) {
  const ways = /** @type {const} */ ([
    [-1, "skip-back", "Skip back"],
    [1, "skip-forward", "Skip forward"],
  ]);
  const buttons = ways
    .filter(([way]) => cursor.leap(way) > 0)
    .map(([way, id, words]) =>
      button(id, `${words} ${duration(cursor.leap(way))}`, "To the next event that was kept", () => cursor.skip(way)),
    );
  return (
    buttons.length > 0 &&
    html(
      "p",
      { class: "omission controls" },
      "Where messages were not kept, steps go from handover to handover.",
      ...buttons,
    )
  );
}

/** @param {Recording} recording @param {number} index Of a run. @param {Cursor} cursor */
function sceneOf({ runs, details }, index, cursor) {
  const detail = detailAt(details[index], cursor.time);
  const scene = detail ? sceneInFull(detail, cursor) : sceneInOutline(runs[index], cursor.time);
  return { detail, scene };
}

/** @param {Run} run @param {number} time */
function leftOut(run, time) {
  const { replayed, meanDelay } = run;
  const reach = Math.min(Math.max(100 * meanDelay, 1e9), 6e10);
  const [from, to] = [Math.max(0, time - reach), time + reach].map((end) => `${Number((end / 1e9).toFixed(3))}s`);
  const advice = replayed ? ` To see them, make the report again with --from ${from} --to ${to}.` : "";
  const holders = lacksHoldings(run) ? " The holders were kept for some stretches, and Next goes on to one." : "";
  return omission(`States and messages were not kept here.${advice}${holders}`);
}

/** @param {Recording} recording @param {Cursor} cursor @returns {Figure} */
function momentFigure(recording, cursor) {
  const { runs } = recording;
  const scenes = () =>
    runs.flatMap((run, index) => (cursor.time < run.duration ? { run, ...sceneOf(recording, index, cursor) } : []));
  return {
    name: "moment",
    get title() {
      const when = cursor.time > 0 ? `after ${exactTime(cursor.time)}` : "at the start";
      if (runs.length > 1) return `${runs.length} runs, ${when}`;
      const names = runs[0].algorithm.site ? "" : holderNames(runs[0].algorithm, scenes()[0].scene);
      return `${runs[0].summary?.title ?? "The counterexample"}, ${when}${names && `: held by ${names}`}`;
    },
    get items() {
      const all = scenes().flatMap(({ run, scene }) => sceneLegend(run.algorithm, scene));
      return [...new Map(all.map((item) => [item.text, item])).values()];
    },
    get captions() {
      return runs.length > 1 ? scenes().map(({ run }) => run.summary.label) : [];
    },
    drawings: () => scenes().map(({ run, scene }) => drawScene(run.algorithm, run.nodes, scene)),
  };
}

/** One for each run. @param {Recording} recording @param {Cursor} cursor @param {HTMLElement} [aside] Takes the captions, whenever it is on show. */
function stagesOf(recording, cursor, aside) {
  const stages = recording.runs.map(() => html("div", { class: "stage" }));
  /** @param {HTMLElement} stage @param {number} index */
  const drawStage = (stage, index) => {
    const run = recording.runs[index];
    if (cursor.time >= run.duration) return refill(stage, omission("This run has ended."));
    const { detail, scene } = sceneOf(recording, index, cursor);
    const words = detail ? captionMoment(detail, cursor) : [leftOut(run, cursor.time)];
    const captions = showCaptions(run.algorithm, scene, ...words);
    const isApart = aside !== undefined && aside.clientWidth > 0;
    const isBeside = stage.clientWidth > 1000 && run.nodes <= 12;
    const drawing = showScene(run.algorithm, run.nodes, scene, stage.clientWidth * (isBeside ? 0.55 : 1));
    refill(stage, drawing, !isApart && captions);
    if (aside) refill(aside, isApart && captions);
  };
  const draw = () => stages.forEach(drawStage);
  // By then the stages are in the page, and have a width.
  queueMicrotask(() => watch(["at", "step"], draw));
  addEventListener("resize", draw);
  return stages;
}

/** Up to one that plays the whole run in a minute. @param {number} usual @param {number} end @returns {[number, string][]} */
function speedsFor(usual, end) {
  const whole = Math.ceil(end / 60);
  const speeds = [0.1, 0.3, 1, 3, 10, 100].map((factor) => usual * factor);
  for (let speed = 1000 * usual; speed < whole; speed *= 10) speeds.push(speed);
  /** @type {[number, string][]} */
  const paces = speeds.map((speed) => [speed, `${duration(speed)} a second`]);
  return whole > 100 * usual ? [...paces, [whole, "all in a minute"]] : paces;
}

/** @param {Recording} recording @param {Cursor} cursor @param {{aside?: HTMLElement, takeStep?: (direction: 1 | -1) => void}} options */
export function playerSection(recording, cursor, { aside, takeStep = (direction) => cursor.step(direction) }) {
  const { runs, end } = recording;
  // Simulated nanoseconds in a second. At the usual speed a message takes about that long.
  const usual = 10 ** Math.round(Math.log10(runs[0].meanDelay));
  const speed = () => Math.abs(chosenNumber("speed", usual));
  let playing = 0;
  const pause = () => {
    cancelAnimationFrame(playing);
    playing = 0;
    play.textContent = "Play";
  };
  /** @param {number} since @param {number} position Where the clock is, which the cursor may wait behind. */
  const advance = (since, position) => {
    const shown = cursor.time;
    playing = requestAnimationFrame((now) => {
      const next = (cursor.time === shown ? position : cursor.time) + (clamp(now - since, 0, 500) / 1000) * speed();
      // At speed, the holders would flicker where only some stretches were kept.
      const known = cursor.lastKnown(Math.floor(next));
      const waits = next < end - 1 && next - known < speed() && known >= cursor.time;
      const time = waits ? known : Math.floor(next);
      if (time !== cursor.time) cursor.moveTo(time);
      if (cursor.time < end - 1) advance(now, next);
      else pause();
    });
  };
  const toggle = () => {
    if (playing) return pause();
    if (cursor.time === end - 1) cursor.moveTo(0);
    play.textContent = "Pause";
    advance(performance.now(), cursor.time);
  };
  /** @param {1 | -1} direction */
  const step = (direction) => () => {
    pause();
    takeStep(direction);
  };
  const play = button("play", "Play", "Key: space", toggle);
  const clock = clockInput(cursor, pause);
  // Going to the address bar stops the clock, so that the address there is the moment on show.
  addEventListener("blur", pause);
  listenForKeys({ " ": toggle, ",": step(-1), ".": step(1) });

  const stages = stagesOf(recording, cursor, aside);
  const notice = html("div");
  watch(["at", "step"], () => refill(notice, edgeNotice(cursor)));
  const algorithms = new Map(runs.map(({ algorithm }) => [algorithm.name, algorithm]));
  const title = runs[0].algorithm.site ? "The network" : "The ring";
  return section(
    "player",
    title,
    html(
      "div",
      { class: "controls" },
      button("back", "‹ Back", "The event before. Key: comma", step(-1)),
      play,
      button("forward", "Next ›", "The next event. Key: full stop", step(1)),
      html("label", {}, "time", clock),
      menu("speed", "speed", speedsFor(usual, end), speed()),
      saveFigure(momentFigure(recording, cursor)),
    ),
    notice,
    html(
      "div",
      { class: runs.length > 1 ? "columns" : "single" },
      ...stages.map((stage, index) =>
        html("div", {}, runs.length > 1 && html("h3", {}, runs[index].summary.label), stage),
      ),
    ),
    html(
      "p",
      { class: "hint" },
      ...explained(
        runs[0].algorithm.site
          ? "The card shows the node that last acted, with its caches: what it last heard from each neighbour.  "
          : "Under its own state each node shows its caches: what it last heard from each neighbour. It acts on those alone. ",
      ),
      "Space plays; comma and full stop step.",
    ),
    ...[...algorithms.values()].map((algorithm, index) => primer(algorithm, index === 0)),
  );
}
