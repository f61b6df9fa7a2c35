// Each battery's charge over a run.
import { mostCurvesNamed, timeUnits } from "./constants.js";
import { figureSection } from "./figure.js";
import { remark } from "./legend.js";
import { duration, seconds } from "./numbers.js";
import { drawPlot, seriesItem } from "./plot.js";
import { plainAxis } from "./scales.js";
import { nameOf } from "./site.js";

/** @param {Run} run @param {number} index @param {Run[]} runs */
export function batterySection({ algorithm, batteries, summary, duration: end }, index, runs) {
  const { curves: charges, axisTitle, notes } = batteries;
  if (charges.length === 0) return undefined;
  const unit = timeUnits.find(({ from }) => end >= from) ?? timeUnits[0];
  const curves = charges.map(({ node, samples }) =>
    samples.map(([time, y]) => ({
      x: time / unit.size,
      y,
      text: `${nameOf(algorithm, node)}: ${y}% after ${duration(time)}`,
    })),
  );
  const across = plainAxis(`time (${unit.name})`, [0, end / unit.size]);
  const up = plainAxis(axisTitle, [0, 100]);
  const [series, others] = [curves.slice(0, mostCurvesNamed), curves.slice(mostCurvesNamed)];
  return figureSection({
    name: `batteries${index || ""}`,
    title: runs.length > 1 ? `Batteries, ${summary.label}` : "Batteries",
    items: [
      ...charges
        .slice(0, mostCurvesNamed)
        .map(({ node, lowest }, place) => seriesItem(`node ${nameOf(algorithm, node)}, down to ${lowest}`, place)),
      ...notes.map(remark),
    ],
    drawings: () => [drawPlot({ title: "", width: 760, across, up, series, others, joined: true, bare: true })],
    table: () => [
      ["node", "time_s", "charge_percent"],
      ...charges.flatMap(({ node, samples }) =>
        samples.map(([time, percent]) => [nameOf(algorithm, node), seconds(time), percent]),
      ),
    ],
  });
}
