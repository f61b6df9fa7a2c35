// Puts the page together from the report that is embedded in it.
import { distributionSections } from "./bars.js";
import { batterySection } from "./batteries.js";
import { checkSection, lengthOfStory, tellStory, witnessSection } from "./check.js";
import { convergenceSection } from "./convergence.js";
import { Cursor } from "./cursor.js";
import { html, refill } from "./dom.js";
import { faultsSection } from "./faults.js";
import { gapsSection } from "./gaps.js";
import { playerSection } from "./player.js";
import { unpack } from "./recording.js";
import { summarySections } from "./summary.js";
import { sweepSections } from "./sweep.js";
import { termsUsedIn } from "./terms.js";
import { timelineSection } from "./timeline.js";
import { chosen, menu, watch } from "./view.js";
import { zonesSection } from "./zones.js";

/** @param {Report} report */
function sectionsOf(report) {
  const { runs, convergences, sweep, check, folder } = report;
  if (sweep) return sweepSections(sweep, folder);
  if (convergences.length > 0) return [summarySections(convergences, folder), convergenceSection(convergences)];
  if (check && runs.length === 0)
    return [checkSection(check, folder), check.witnesses.length > 0 && witnessSection(check)];
  const recording = unpack(report);
  if (check?.isLoop) recording.end = Math.min(recording.end, lengthOfStory(check));
  const cursor = new Cursor(recording);
  const timeline = timelineSection(recording, cursor);
  if (check) {
    const { step, element } = tellStory(check, cursor);
    return [
      checkSection(check, folder),
      html("div", { class: "columns" }, playerSection(recording, cursor, { takeStep: step }), element),
      timeline,
    ];
  }
  const [{ algorithm, nodes }] = runs;
  const fitsHalf = algorithm.site !== null || nodes <= 6 || nodes > 10;
  // Under the many lanes of a site there is no room for the captions.
  const aside = algorithm.site && nodes > 12 ? undefined : html("section", { class: "aside" });
  const desk = html(
    "div",
    { class: runs.length === 1 && fitsHalf && (algorithm.site && nodes > 32 ? "desk large-site" : "desk") },
    html("div", {}, timeline, aside),
    playerSection(recording, cursor, { aside }),
  );
  return [
    summarySections(runs, folder),
    desk,
    zonesSection(recording, cursor),
    faultsSection(recording, cursor),
    gapsSection(recording, cursor),
    ...runs.map(batterySection),
    distributionSections(runs),
  ];
}

/** @type {Report} */
const report = JSON.parse(document.getElementById("report")?.textContent ?? "");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const setTheme = () =>
  document.documentElement.setAttribute(
    "data-theme",
    chosen("theme", "auto").replace("auto", prefersDark.matches ? "dark" : "light"),
  );
prefersDark.addEventListener("change", setTheme);
watch(["theme"], setTheme);
const main = html("main", {}, ...sectionsOf(report));
refill(
  document.body,
  main,
  termsUsedIn(main),
  html(
    "footer",
    { class: "controls" },
    `gapsim ${report.version}. The address of this page holds your view, so a link shares it.`,
    menu("theme", "theme", ["auto", "light", "dark"]),
  ),
);
document.title = `${(report.sweep ?? report.check ?? report.runs[0]?.summary ?? report.convergences[0].summary).title} · gapsim`;
