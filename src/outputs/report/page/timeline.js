// The timeline's section: its canvas, and how pointers and keys move it.
import { intervalColours, mostBriefIntervals } from "./constants.js";
import { button, html, omission, section, showTip, svg } from "./dom.js";
import { lacksHoldings } from "./holdings.js";
import { listenForKeys } from "./keys.js";
import { legend, markPatches, patch, remark } from "./legend.js";
import { counted, duration } from "./numbers.js";
import { CanvasPen, SvgPen } from "./pens.js";
import { saveFigure } from "./save.js";
import { shadeName } from "./site.js";
import { describePoint, timeMeant } from "./timeline_hover.js";
import { axisHeight, layOut, timeAt } from "./timeline_layout.js";
import { Painter } from "./timeline_paint.js";
import { watch } from "./view.js";

/** @typedef {import("./cursor.js").Cursor} Cursor */

/** One finger or the mouse pans, two fingers zoom, and a click sets the cursor. @param {HTMLCanvasElement} canvas @param {Cursor} cursor @param {() => Frame} frame */
function followPointers(canvas, cursor, frame) {
  /** @type {Map<number, number>} */
  const down = new Map();
  let travelled = 0;
  canvas.onpointerdown = ({ pointerId, offsetX }) => {
    down.set(pointerId, offsetX);
    canvas.setPointerCapture(pointerId);
    if (down.size === 1) travelled = 0;
  };
  canvas.onpointermove = ({ pointerId, offsetX, offsetY, clientX, clientY }) => {
    const before = down.get(pointerId);
    showTip(before === undefined ? describePoint(frame(), offsetX, offsetY) : "", clientX, clientY);
    if (before === undefined) return;
    travelled += Math.abs(offsetX - before);
    down.set(pointerId, offsetX);
    const other = [...down].find(([id]) => id !== pointerId)?.[1];
    if (other === undefined) cursor.pan((before - offsetX) / frame().width);
    else cursor.zoom((Math.abs(before - other) + 20) / (Math.abs(offsetX - other) + 20), timeAt(frame(), other));
  };
  canvas.onpointerup = ({ pointerId, pointerType, offsetX }) => {
    if (down.delete(pointerId) && travelled < 4)
      cursor.moveTo(timeMeant(frame(), offsetX, pointerType === "touch" ? 16 : 8));
  };
  canvas.onpointercancel = ({ pointerId }) => down.delete(pointerId);
  canvas.onpointerleave = () => showTip("");
  canvas.onwheel = (event) => {
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // A plain turn of the wheel scrolls the page. A pinch on a touchpad comes with Ctrl.
    if (!sideways && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (sideways) cursor.pan((scale * event.deltaX) / frame().width);
    else cursor.zoom(Math.exp((scale * event.deltaY) / 300), timeAt(frame(), event.offsetX));
    showTip("");
  };
}

/** @param {Run[]} runs */
function timelineLegend(runs) {
  /** @type {Set<string>[]} */
  const names = [];
  for (const { algorithm } of runs) {
    algorithm.marks.forEach((name, token) => {
      names[token] = (names[token] ?? new Set()).add(name);
    });
  }
  const hasMany = runs.some(({ intervals }) => intervals.length > mostBriefIntervals);
  return [
    ...markPatches(names.map((same) => [...same].join(" or ").replace(/ or token/g, " or"))),
    ...(runs.some(({ algorithm }) => algorithm.level !== "stale_caches")
      ? [patch("gap", shadeName(runs.map(({ algorithm }) => algorithm)))]
      : []),
    ...(runs.some(({ faultCount }) => faultCount > 0) ? [patch("colour-3", "fault")] : []),
    ...runs[0].intervalNames.flatMap((name, kind) =>
      runs.some(({ intervals }) => intervals.some(([, own]) => own === kind)) ? patch(intervalColours[kind], name) : [],
    ),
    remark(`close up: ○ a move, → a message, × lost${hasMany ? ", and a node's brief intervals" : ""}`),
  ];
}

/** Says what was left out of the page. @param {Run} run @param {Recording["asked"]} asked */
function omissions(run, asked) {
  if (!run.replayed) return "This timeline is from the stored tables.";
  const kept = run.details.reduce((sum, { from, to }) => sum + to - from, 0);
  const where = asked
    ? `from ${duration(asked[0])} on`
    : `at the start${run.details.length > 1 ? " and around the worst gaps and faults" : ""}`;
  const isShort = asked !== undefined && kept < Math.min(asked[1], run.duration) - asked[0];
  return [
    kept < run.duration && !asked && "This run is too large to embed in full.",
    kept < run.duration &&
      kept > 0 &&
      `Every message is kept for ${duration(kept)}, ${where}, where a grey bar lies under the timeline.`,
    isShort && "There was no room for all of the time that was asked for.",
    lacksHoldings(run) &&
      `Elsewhere the holders are binned, but for ${counted(run.heldStretches.length, "short interval")}.`,
    run.groupedLanes.some(({ blind, blindCount }) => blind.length < blindCount) &&
      "A zone's shorter blind intervals shade their whole bin.",
    run.gaps.length < run.gapCount &&
      `The longest ${counted(run.gaps.length, shadeName([run.algorithm]))} are drawn exactly; the others shade their whole bin.`,
    run.faults.length < run.faultCount &&
      `The ${counted(run.faults.length, "fault")} with the longest recovery are marked.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Recording} recording @param {Cursor} cursor */
export function timelineSection(recording, cursor) {
  const { runs, end } = recording;
  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => cursor.pan(-0.2),
    ArrowRight: () => cursor.pan(0.2),
    "+": () => cursor.zoom(0.4),
    "=": () => cursor.zoom(0.4),
    "-": () => cursor.zoom(2.5),
    Home: () => cursor.show(0, end),
  };
  const canvas = html("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": "Timeline. Arrows pan, plus and minus zoom, Home shows the whole run.",
  });
  listenForKeys(keys);
  /** @param {Frame} frame */
  const heightOf = ({ panels }) => panels[panels.length - 1].bottom + axisHeight;
  const drawings = () => {
    const wide = layOut(recording, cursor.window, 900);
    const drawing = svg("svg", { viewBox: `0 0 900 ${heightOf(wide)}` });
    new Painter(new SvgPen(drawing), wide).paint();
    return [drawing];
  };
  const items = timelineLegend(runs);
  // So low that the whole timeline fits on the screen.
  const room = () => Math.max(300, innerHeight - 190);
  const frame = () => layOut(recording, cursor.window, canvas.clientWidth, room());
  const draw = () => {
    const context = canvas.getContext("2d");
    if (!context || canvas.clientWidth < 100) return;
    const now = frame();
    const height = heightOf(now);
    canvas.style.height = `${height}px`;
    Object.assign(canvas, { width: canvas.clientWidth * devicePixelRatio, height: height * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);
    new Painter(new CanvasPen(context), now).paint(cursor.time);
  };
  followPointers(canvas, cursor, frame);
  watch(["from", "to", "at", "theme"], draw);
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  queueMicrotask(draw); // By then the canvas is in the page, and has a width.

  const notes = runs.flatMap((run) => {
    const text = omissions(run, recording.asked);
    return text ? (runs.length > 1 ? `${run.summary.label}: ` : "") + text : [];
  });
  return section(
    "timeline",
    "Timeline",
    html(
      "div",
      { class: "controls" },
      button("zoom-in", "Zoom in", "Key: +", keys["+"]),
      button("zoom-out", "Zoom out", "Key: -", keys["-"]),
      button("whole", "Whole run", "Key: Home", keys.Home),
      saveFigure({ name: "timeline", title: runs[0].summary?.title ?? "The counterexample", items, drawings }),
    ),
    canvas,
    legend(items),
    ...notes.map(omission),
    html(
      "p",
      { class: "hint" },
      "Ctrl and the wheel, or a pinch, to zoom; drag to pan; click to set the cursor. Keys: ← → + − Home.",
    ),
  );
}
