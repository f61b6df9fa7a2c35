// Paints the timeline: exactly where a part was kept whole and there is room, and from the overview elsewhere.
import { intervalColours, mostBriefIntervals, mostFaultsMarked, seriesCount } from "./constants.js";
import { shortened, widthOf } from "./dom.js";
import { fails } from "./frames.js";
import { countHolders, holdingsInView, holdingsWithin } from "./holdings.js";
import { bisect } from "./numbers.js";
import { changesWithin } from "./recording.js";
import { nameOf } from "./site.js";
import {
  axisHeight,
  columnAt,
  countsHeight,
  messagesInView,
  middlesOf,
  strokesOf,
  timeAt,
  timeMarks,
  xOf,
} from "./timeline_layout.js";
import { paintZones } from "./timeline_zones.js";

const mostChangesDrawn = 4000;
const narrowestDetail = 12;
const [trackTop, trackHeight] = [0.12, 0.76];

export class Painter {
  /** @param {Pen} pen @param {Frame} frame */
  constructor(pen, frame) {
    this.pen = pen;
    this.frame = frame;
    /** For each pixel across: whether a gap touches it. */
    this.blind = new Uint8Array(Math.ceil(frame.left + frame.width) + 2);
  }

  /** @param {number} time Of the cursor, which a saved figure goes without. */
  paint(time = -1) {
    const { frame } = this;
    const bottom = frame.panels[frame.panels.length - 1].bottom;
    for (const panel of frame.panels) {
      this.labels(panel);
      this.panel(panel);
    }
    this.axis(bottom);
    // One whole pixel, and clear of the caps, so that it cannot hide a gap.
    const top = frame.panels[0].lanesTop;
    if (frame.from <= time && time <= frame.to)
      this.pen.use("ink").fillRect(Math.floor(xOf(frame, time)), top, 1, bottom - top + 6);
  }

  /** @param {Panel} panel */
  labels(panel) {
    const x = this.frame.left - 8;
    if (this.frame.panels.length > 1)
      this.pen.use("ink").write(panel.run.summary.label, this.frame.left, panel.top + 14, "left", 600);
    const { algorithm } = panel.run;
    let free = -Infinity;
    for (const { nodes, top, height } of panel.lanes) {
      const y = top + height / 2;
      if (nodes.length === 0 || y < free) continue;
      free = y + 12;
      const others = nodes.length > 1 ? ` +${nodes.length - 1}` : "";
      const name = algorithm.site?.names.length || others ? nameOf(algorithm, nodes[0]) : `node ${nodes[0]}`;
      this.pen.use("soft").write(shortened(name, x - widthOf(others)) + others, x, y, "right");
    }
  }

  /** @param {number} y */
  axis(y) {
    const { frame } = this;
    for (const [time, text] of timeMarks(frame)) {
      const x = xOf(frame, time);
      this.pen.use("soft").fillRect(x - 0.5, y + 6, 1, 4);
      this.pen.write(text, x, y + axisHeight / 2, x > frame.left + frame.width - 25 ? "right" : "center");
    }
  }

  /** @param {Panel} panel */
  panel(panel) {
    const { frame } = this;
    const { run } = panel;
    const most = run.overview.most
      .slice(columnAt(run, frame.from), columnAt(run, frame.to) + 1)
      .reduce((a, b) => Math.max(a, b), 2);
    /** @param {number} holders */
    const level = (holders) => panel.bottom - 2 - (holders / most) * (countsHeight - 6);
    for (const holders of [0, most])
      this.pen.use("soft").write(String(holders), frame.left - 8, level(holders), "right");
    this.pen.use("soft").write(run.algorithm.level.split("_")[0], frame.left - 16, level(most / 2), "right");
    for (const holders of [0, most]) this.pen.use("line").fillRect(frame.left, level(holders), frame.width, 1);
    this.pen.within(frame.left, panel.top, frame.width, panel.bottom - panel.top + 8, () =>
      this.contents(panel, level),
    );
  }

  /** @param {Panel} panel @param {(holders: number) => number} level */
  contents(panel, level) {
    const { frame } = this;
    const { run } = panel;
    /** @param {Detail} detail */
    const isLegible = (detail) =>
      xOf(frame, detail.to) - xOf(frame, detail.from) >= narrowestDetail &&
      changesWithin(detail, frame).length <= mostChangesDrawn;
    const exact = panel.details.filter(
      (detail) => detail.from < frame.to && frame.from < detail.to && isLegible(detail),
    );
    this.blind.fill(0);
    this.pen.use("track");
    for (const lane of panel.lanes)
      if (!lane.heading) this.band(lane, frame.left, xOf(frame, run.duration) - frame.left);
    const holdings = panel.isSplit
      ? holdingsInView(run, panel.details, frame, Infinity)
      : holdingsWithin(run, frame, mostChangesDrawn);
    if (holdings) this.bars(panel, { ...frame, holdings });
    else this.binnedBars(panel, exact);
    for (const detail of holdings ? [] : exact) this.bars(panel, detail);
    if (holdings && run.algorithm.level === "holders") {
      const counts = countHolders(holdings, frame.from);
      this.levels(panel, { from: frame.from, to: Math.min(frame.to, run.duration), counts }, level);
    } else {
      this.binnedLevels(panel, exact, level);
      for (const detail of exact) this.levels(panel, detail, level);
    }
    this.intervals(panel);
    for (const [from, length] of run.gaps) this.markBlind(from, from + length);
    const known = holdings ? [{ from: frame.from, to: Math.min(frame.to, run.duration), holdings }] : exact;
    // Some zone is blind wherever one of them is, which also shows the gaps that are not listed.
    for (const shares of paintZones(this.pen, frame, panel, known)) {
      shares.forEach((share, x) => {
        if (share > 0) this.blind[x] = 1;
      });
    }
    this.gaps(panel);
    for (const detail of exact) this.messages(panel, detail);
    this.faults(panel);
    for (const { from, to } of panel.details) {
      if (to - from < run.duration)
        this.pen
          .use("soft")
          .fillRect(xOf(frame, from), panel.bottom + 2, Math.max(2, xOf(frame, to) - xOf(frame, from)), 3);
    }
  }

  /** Fills a lane, or a share of its height. @param {PlacedLane} lane @param {number} x @param {number} width */
  band(lane, x, width, [top, height] = [trackTop, trackHeight]) {
    this.pen.fillRect(x, lane.top + top * lane.height, width, height * lane.height);
  }

  /** @param {Panel} panel @param {PlacedLane} lane @param {number} token @param {number} x @param {number} width */
  bar(panel, lane, token, x, width, alpha = 1) {
    const height = trackHeight / panel.run.algorithm.marks.length;
    this.pen.use(`colour-${token % seriesCount}`, alpha);
    this.band(lane, x, width, [trackTop + token * height, height]);
  }

  /** The strips of two pixels outside the exact parts, with their columns. @param {Run} run @param {Detail[]} exact */
  *strips(run, exact) {
    const { frame } = this;
    for (let x = frame.left; x < Math.min(frame.left + frame.width, xOf(frame, run.duration)); x += 2) {
      const [from, to] = [timeAt(frame, x), timeAt(frame, x + 2)];
      if (!exact.some((detail) => detail.from < to && from < detail.to))
        yield [x, columnAt(run, from), columnAt(run, to) + 1];
    }
  }

  /** @param {Panel} panel @param {Detail[]} exact */
  binnedBars(panel, exact) {
    for (const [x, first, end] of this.strips(panel.run, exact)) {
      panel.lanes.forEach((lane, place) => {
        if (lane.heading) return;
        panel.run.overview.shares[place].forEach((columns, token) => {
          let sum = 0;
          for (let column = first; column < end; column++) sum += columns[column];
          if (sum > 0) this.bar(panel, lane, token, x, 2, 0.2 + (0.008 * sum) / (end - first));
        });
      });
    }
  }

  /** @param {Panel} panel @param {Detail[]} exact @param {(holders: number) => number} level */
  binnedLevels({ run }, exact, level) {
    const { fewest, most } = run.overview;
    for (const [x, first, end] of this.strips(run, exact)) {
      const [low, high] = [Math.min(...fewest.slice(first, end)), Math.max(...most.slice(first, end))];
      this.pen.use("ink", low === high ? 1 : 0.3).fillRect(x, level(high) - 0.75, 2, level(low) - level(high) + 1.5);
      const shaded = run.algorithm.level === "holders" ? low === 0 : run.algorithm.level === "unsafe" && high > 0;
      const wakes = run.overview.waking[bisect(run.overview.waking, (column) => column < first)] < end;
      if ((shaded || wakes) && run.gaps.length < run.gapCount) this.blind.fill(1, x, x + 2);
    }
  }

  /** @param {Panel} panel @param {Pick<Detail, "from" | "to" | "holdings">} detail */
  bars(panel, detail) {
    const { frame } = this;
    const [from, to] = [Math.max(frame.from, detail.from), Math.min(frame.to, detail.to)];
    for (const [node, token, start, length] of detail.holdings) {
      if (start >= to || start + length <= from) continue;
      const x = xOf(frame, Math.max(start, from));
      for (const lane of panel.lanesOf(node))
        this.bar(panel, lane, token, x, Math.max(0.5, xOf(frame, Math.min(start + length, to)) - x));
    }
  }

  /** @param {Panel} panel @param {{from: number, to: number, counts: ReturnType<typeof countHolders>}} detail @param {(holders: number) => number} level */
  levels(panel, detail, level) {
    const { frame } = this;
    const [from, to] = [Math.max(frame.from, detail.from), Math.min(frame.to, detail.to)];
    const { counts } = detail;
    const corners = [];
    for (let index = bisect(counts, ({ time }) => time <= from) - 1; counts[index]?.time < to; index++) {
      const [start, end] = [Math.max(counts[index].time, from), Math.min(counts[index + 1]?.time ?? to, to)];
      for (const time of [start, end]) corners.push([xOf(frame, time), level(counts[index].holders)]);
      if (counts[index].unsafe > 0 || (counts[index].holders === 0 && panel.run.algorithm.level === "holders"))
        this.markBlind(start, end);
    }
    this.pen.use("ink").stroke(`M${corners.join("L")}`);
  }

  /** A missing neighbour is a line along the foot of the lane, and the others fill it. @param {Panel} panel */
  intervals(panel) {
    const { frame } = this;
    const { intervals, intervalNames } = panel.run;
    const inView = intervals.filter(([, , from, to]) => from < frame.to && frame.from < to);
    /** @param {Run["intervals"][number]} interval */
    const isBrief = ([, , from, to]) => (to - from) * frame.width < frame.to - frame.from;
    intervalNames.forEach((name, kind) => {
      const own = inView.filter((interval) => interval[1] === kind);
      // Widened so that they show, many brief ones would fill the lanes.
      const mayWiden = name !== "waking" && own.filter(isBrief).length <= mostBriefIntervals;
      const fills = name === "down" || name === "waking";
      this.pen.use(intervalColours[kind], name === "down" ? 0.55 : 1);
      for (const [node, , from, to] of own.filter((interval) => mayWiden || !isBrief(interval))) {
        const x = xOf(frame, Math.max(from, frame.from));
        const width = Math.max(1, xOf(frame, Math.min(to, frame.to)) - x);
        for (const lane of panel.lanesOf(node)) this.band(lane, x, width, fills ? undefined : [0.8, 0.2]);
      }
    });
  }

  /** Two pixels at least, however short the gap. @param {number} from @param {number} to */
  markBlind(from, to) {
    if (from >= this.frame.to || to <= this.frame.from) return;
    const x = Math.min(
      Math.floor(Math.max(this.frame.left, xOf(this.frame, from))),
      this.frame.left + this.frame.width - 2,
    );
    this.blind.fill(1, x, Math.max(x + 2, Math.round(xOf(this.frame, to))));
  }

  /** @param {Panel} panel */
  gaps(panel) {
    // Lanes that are grouped by zone have their own shade.
    const top = panel.run.groupedLanes.length > 0 ? panel.bottom - countsHeight : panel.lanesTop;
    for (let x = this.blind.indexOf(1); x >= 0; ) {
      const end = this.blind.indexOf(0, x) >>> 0;
      const width = Math.min(end, this.blind.length) - x;
      this.pen.use("gap", width < 5 ? 0.75 : 0.3).fillRect(x, top, width, panel.bottom - top);
      this.pen.use("gap").fillRect(x, panel.lanesTop - 6, width, 6);
      x = this.blind.indexOf(1, end);
    }
  }

  /** @param {Panel} panel */
  faults(panel) {
    const { frame, pen } = this;
    const inView = panel.run.faults.filter(([from, to]) => frame.from <= to && from <= frame.to);
    const top = panel.lanesTop - 15;
    let [marked, covered] = [-Infinity, -Infinity];
    pen.use("colour-3");
    for (const [from, to] of inView) {
      const [x, end] = [xOf(frame, from), xOf(frame, to)];
      if (end > Math.max(x, covered) + 1) pen.fillRect(x, top, end - x, 3);
      covered = end > x + 1 ? Math.max(covered, end) : covered;
      if (x < marked + 1) continue;
      marked = x;
      const isTick = inView.length > mostFaultsMarked;
      if (!isTick) pen.fill(`M${x - 5} ${top}h10l-5 9z`);
      // A line down the lanes would cover the mark of a zone that the fault blinds.
      pen.fillRect(x - 0.5, top, 1, isTick || panel.run.groupedLanes.length > 0 ? 8 : panel.bottom - top);
    }
  }

  /** @param {Panel} panel @param {Detail} detail */
  messages(panel, detail) {
    const { frame, pen } = this;
    const messages = messagesInView(frame, panel, detail);
    for (const message of messages) {
      const strokes = strokesOf(frame, panel, message);
      const lost = fails(message);
      const [x0, y0, x, y] = strokes[strokes.length - 1];
      this.pen
        .use(lost ? "gap" : "ink", lost ? 1 : 0.55)
        .stroke(strokes.map(([a, b, c, d]) => `M${a} ${b}L${c} ${d}`).join(""));
      const [dx, dy] = [x - x0, y - y0].map((part) => part / Math.hypot(x - x0, y - y0));
      if (lost) pen.stroke(`M${x - 3} ${y - 3}l6 6m0-6l-6 6`);
      else pen.fill(`M${x} ${y}l${-7 * dx + 2.5 * dy} ${-7 * dy - 2.5 * dx}l${-5 * dy} ${5 * dx}z`);
    }
    for (const { kind, node, time } of messages.length > 0 ? changesWithin(detail, frame) : []) {
      for (const y of kind.endsWith("move") ? middlesOf(panel, node) : []) {
        const dot = `M${xOf(frame, time) - 3.5} ${y}a3.5 3.5 0 0 0 7 0a3.5 3.5 0 0 0-7 0`;
        this.pen.use("paper").fill(dot);
        this.pen.use("ink").stroke(dot);
      }
    }
  }
}
