// The page of a sweep: its summary, its figures, and the cell that the reader has chosen.

import { cellTable, describeCell } from "./cells.js";
import { mostCautions } from "./constants.js";
import { button, html, omission, refill } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { counted } from "./numbers.js";
import { saveTable } from "./save.js";
import { sheetSection } from "./sheet.js";
import { heading, reproduction, warningLines } from "./summary.js";
import { opposedMetric, sweepFigures } from "./sweep_figures.js";
import { explained } from "./terms.js";
import { choose, chosen, chosenNumber, watch } from "./view.js";

/** The keyboard goes back to the cell's mark, since the panel that had it is gone. */
function closeCell() {
  const mark = document.querySelector(/** @type {"g"} */ ("[data-cell][aria-pressed=true]"));
  choose({ cell: null });
  mark?.focus({ preventScroll: true });
}

/** @param {Sweep} sweep @param {Metric} metric @param {number} cell @param {string} folder */
function chosenCell(sweep, metric, cell, folder) {
  if (!sweep.cells[cell])
    return ["Choose a cell or a point for the command that replays its worst run. Keys: the arrows, then Enter."];
  const worstSeed = metric.cells[cell][3];
  const { id, command, failure } = sweep.cells[cell];
  /** @param {number} seed */
  const replay = (seed) => reproduction(`${command} --seed ${seed} --out replay-${id.slice(0, 10)}-${seed}`, folder);
  const metrics = [metric, opposedMetric(sweep, metric) ?? []].flat();
  return [
    html("p", {}, ...explained(describeCell(sweep, metrics, cell)), worstSeed !== null && ". This replays the worst:"),
    worstSeed !== null && replay(worstSeed),
    failure !== null && omission(`This run failed: ${failure.reason}`),
    failure !== null && replay(failure.seed),
    sweep.axes.length > 0 && button("close", "×", "Close. Key: Escape", closeCell),
  ];
}

/** @param {Sweep} sweep @param {string} folder */
function sweepSummary(sweep, folder) {
  const failed = sweep.cells.reduce((sum, cell) => sum + cell.failed, 0);
  const unstabilized = sweep.cells.reduce((sum, cell) => sum + cell.unstabilized, 0);
  return html(
    "section",
    { class: "summary" },
    sweep.sheet ? heading("All settings that were tried", "", "h2") : heading(sweep.title, ""),
    ...warningLines(sweep.warnings),
    html("p", { class: "headline" }, `${counted(sweep.cells.length, "cell")}, each with ${sweep.effort}.`),
    sweep.missing > 0 && omission(`Unfinished: ${counted(sweep.missing, "run")} without a result.`),
    failed > 0 && omission(`${counted(failed, "run")} failed. Choose a cell to see why.`),
    unstabilized > 0 &&
      omission(
        `${counted(unstabilized, "run")} never stabilized, in cells marked *. A mean time to stabilize leaves those out, and so is too low.`,
      ),
    sweep.decision !== "" && html("p", { class: "decision" }, ...explained(sweep.decision)),
    ...[...new Set(sweep.cells.flatMap(({ cautions }) => cautions))]
      .slice(0, mostCautions)
      .map((caution) => omission(`Caution, in cells marked !: ${caution}.`)),
    reproduction(sweep.command, folder, sweep.scenario),
  );
}

/** @param {Sweep} sweep @param {string} folder */
export function sweepSections(sweep, folder) {
  const metric = () => sweep.metrics.find(({ name }) => name === chosen("metric", sweep.metric)) ?? sweep.metrics[0];
  const cell = () => chosenNumber("cell", sweep.axes.length === 0 ? 0 : -1);
  const figureKeys = [
    "metric",
    "x",
    "y",
    "against",
    "scale",
    "x-scale",
    "against-scale",
    ...sweep.axes.map(({ key }) => `at.${key}`),
  ];
  const figures = html("div");
  watch(figureKeys, () => refill(figures, ...sweepFigures(sweep, metric())));
  const picked = html("section", { id: "picked", "aria-live": "polite" });
  watch([...figureKeys, "cell"], () => {
    refill(picked, ...chosenCell(sweep, metric(), cell(), folder));
    for (const mark of figures.querySelectorAll("[data-cell]"))
      mark.setAttribute("aria-pressed", String(mark.getAttribute("data-cell") === String(cell())));
  });
  listenForKeys({ Escape: closeCell });
  const everything = saveTable("cells", () => cellTable(sweep, sweep.metrics), "save every metric of every cell as");
  return [
    sweep.sheet ? sheetSection(sweep.title, sweep.sheet) : undefined,
    sweepSummary(sweep, folder),
    figures,
    html("div", { class: "controls" }, everything),
    picked,
  ];
}
