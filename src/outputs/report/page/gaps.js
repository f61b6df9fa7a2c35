// The list of gaps.
import { html, section } from "./dom.js";
import { drawList, timeColumns } from "./list.js";
import { counted } from "./numbers.js";
import { listZones, nameOf, shadeName } from "./site.js";

/** @param {Recording} recording @param {import("./cursor.js").Cursor} cursor */
export function gapsSection({ runs, end }, cursor) {
  if (runs.every(({ algorithm }) => algorithm.level === "stale_caches")) return undefined;
  const shade = shadeName(runs.map(({ algorithm }) => algorithm));
  const title = `${shade[0].toUpperCase()}${shade.slice(1).replace(" or ", "s and ")}s`;
  const total = runs.reduce((sum, { gapCount }) => sum + gapCount, 0);
  if (total === 0) return section("gaps", title, html("p", {}, "There was none."));

  const gaps = runs.flatMap((run) =>
    run.gaps.map(([from, length, last, next, cause, zoneCount, zones]) => ({
      run,
      from,
      length,
      last,
      next,
      cause: run.causes[cause],
      zones: zones ? listZones(run.algorithm, zones, zoneCount) : null,
    })),
  );
  const times = timeColumns(end);
  /** @type {Column<(typeof gaps)[number]>[]} */
  const columns = [
    { key: "from", ...times.moment("from"), value: (gap) => gap.from },
    { key: "length", ...times.length("length"), value: (gap) => gap.length },
  ];
  /** @param {Run} run @param {number | null} node */
  const named = ({ algorithm }, node) =>
    node !== null && algorithm.site?.names.length ? nameOf(algorithm, node) : node;
  if (shade !== "unsafe interval")
    columns.push(
      { key: "last", title: "last holder", value: (gap) => named(gap.run, gap.last) },
      { key: "next", title: "next holder", value: (gap) => named(gap.run, gap.next) },
      { key: "cause", title: "cause", value: (gap) => gap.cause },
    );
  if (gaps.some(({ zones }) => zones))
    columns.push({ key: "zones", title: "zones with no holder", value: (gap) => gap.zones });
  if (runs.length > 1) columns.push({ key: "run", title: "run", value: (gap) => gap.run.summary.label });

  const listed =
    gaps.length < total
      ? `, of which the ${gaps.length.toLocaleString("en")} longest are listed. The run's tables have all`
      : "";
  return section(
    "gaps",
    title,
    html("p", { class: "hint" }, `${counted(total, shade)}${listed}. Choose one to jump to it.`),
    drawList({
      name: "gap",
      prefix: "",
      columns,
      rows: gaps,
      firstOrder: "-length",
      jump: ({ run, from, length }) => cursor.jumpTo(run, from, length, 3),
    }),
  );
}
