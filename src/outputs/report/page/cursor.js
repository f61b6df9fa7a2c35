// The window and the cursor that the timeline, the rings and the list of gaps share.
import { handoverTimes, stretchBy } from "./holdings.js";
import { bisect, clamp } from "./numbers.js";
import { choose, chosenNumber } from "./view.js";

/** Where the cursor starts: at the time that was asked for, or the longest gap of all. @param {Recording} recording */
function firstSight({ runs, asked }) {
  if (asked) return asked[0];
  let [at, longest] = [0, 0];
  for (const run of runs) {
    for (const [from, length] of run.scripted ? [] : run.gaps) if (length > longest) [at, longest] = [from, length];
  }
  return at;
}

export class Cursor {
  /** By run. @type {Float64Array[] | undefined} */
  #handovers;

  /** @param {Recording} recording */
  constructor(recording) {
    this.runs = recording.runs;
    this.steps = recording.steps;
    this.end = recording.end;
    this.details = recording.details.flat();
    this.home = firstSight(recording);
    this.firstWindow = recording.asked ?? [0, this.end];
  }

  get window() {
    const from = clamp(chosenNumber("from", this.firstWindow[0]), 0, this.end - 1);
    return { from, to: clamp(chosenNumber("to", this.firstWindow[1]), from + 1, this.end) };
  }

  get time() {
    return clamp(Math.round(chosenNumber("at", this.home)), 0, this.end - 1);
  }

  /** How many steps have been taken. An instant can hold several, and `step` counts within it. */
  get taken() {
    const now = this.time;
    const before = bisect(this.steps, ({ time }) => time < now);
    const within = Math.max(0, Math.floor(chosenNumber("step", Infinity)));
    return Math.min(
      before + within,
      bisect(this.steps, ({ time }) => time <= now),
    );
  }

  /** @param {number} from @param {number} length */
  #fitted(from, length) {
    const span = clamp(Math.round(length), Math.min(10, this.end), this.end);
    const start = clamp(Math.round(from), 0, this.end - span);
    return { from: start, to: start + span };
  }

  /** @param {number} from @param {number} length */
  show(from, length) {
    choose(this.#fitted(from, length));
  }

  /** @param {number} factor Below 1 comes closer. @param {number} [pivot] By default the cursor, if it is in view. */
  zoom(factor, pivot) {
    const { from, to } = this.window;
    const fixed = pivot ?? (from <= this.time && this.time <= to ? this.time : (from + to) / 2);
    const length = Math.max(10, (factor > 1 ? Math.ceil : Math.floor)((to - from) * factor));
    this.show(fixed - ((fixed - from) * length) / (to - from), length);
  }

  /** @param {number} share Of the window's width. */
  pan(share) {
    const { from, to } = this.window;
    this.show(from + share * (to - from), to - from);
  }

  /** The window follows. @param {number} time @param {number | null} step */
  moveTo(time, step = null) {
    const at = clamp(Math.round(time), 0, this.end - 1);
    const { from, to } = this.window;
    choose({ at, step, ...(from <= at && at <= to ? {} : this.#fitted(at - (to - from) / 2, to - from)) });
  }

  /** Whether every event from the cursor to that time was kept. @param {number} time */
  #reaches(time) {
    const [early, late] = [Math.min(time, this.time), Math.max(time, this.time)];
    return this.details.some(({ from, to }) => from <= early && late < to);
  }

  /** How many steps will have been taken after one more. @param {1 | -1} direction */
  #after(direction) {
    const { steps, taken } = this;
    // From between two events, going back stops at the earlier one without undoing it.
    const between = direction < 0 && steps[taken - 1]?.time < this.time;
    return between ? taken : clamp(taken + direction, 0, steps.length);
  }

  /** How far off the next event is, if it lies beyond time that was not kept. @param {1 | -1} direction */
  leap(direction) {
    const count = this.#after(direction);
    const at = this.steps[count - 1]?.time ?? 0;
    const exists = direction < 0 || count > this.taken;
    return exists && this.details.length > 0 && !this.#reaches(at) ? Math.abs(at - this.time) : 0;
  }

  /** The nearest handover that way. @param {1 | -1} direction @returns {number | undefined} */
  #handover(direction) {
    const now = this.time;
    this.#handovers ??= this.runs.map(handoverTimes);
    const nearest = this.#handovers.flatMap((times) => {
      const place = direction > 0 ? bisect(times, (time) => time <= now) : bisect(times, (time) => time < now) - 1;
      return times[place] ?? [];
    });
    return nearest.sort((a, b) => direction * (a - b))[0];
  }

  /** To the next event that was kept, however far off. @param {1 | -1} direction */
  skip(direction) {
    const count = this.#after(direction);
    if (direction > 0 && count === this.taken) return;
    const at = this.steps[count - 1]?.time ?? 0;
    this.moveTo(at, count - bisect(this.steps, ({ time }) => time < at));
  }

  /** To the next event, or where events were not kept, to the next handover. @param {1 | -1} direction */
  step(direction) {
    const count = this.#after(direction);
    const event = direction > 0 && count === this.taken ? Infinity : (this.steps[count - 1]?.time ?? 0);
    const handover = this.#reaches(event) ? undefined : this.#handover(direction);
    if (handover !== undefined && direction * handover < direction * event) this.moveTo(handover);
    else this.skip(direction);
  }

  /** The latest time up to this one at which the first run's holders are known. @param {number} time */
  lastKnown(time) {
    const [run] = this.runs;
    const detail = run.details[bisect(run.details, ({ from }) => from <= time) - 1];
    return Math.min(time, Math.max(stretchBy(run, time)?.[1] ?? 0, detail?.to ?? 0) - 1);
  }

  /** @param {Run} run @param {number} from @param {number} length @param {number} lead How much to show before it, as a multiple of its length. */
  jumpTo(run, from, length, lead) {
    const context = Math.max(length, 10 * run.meanDelay);
    const after = Math.min(1, lead) * context;
    choose({ at: from, step: null, ...this.#fitted(from - lead * context, lead * context + length + after) });
  }
}
