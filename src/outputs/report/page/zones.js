// The list of zones, with the blind time of each.
import { html, section } from "./dom.js";
import { drawList, timeColumns } from "./list.js";
import { counted, short } from "./numbers.js";
import { listNames } from "./site.js";
import { explained } from "./terms.js";

/** @param {Recording} recording @param {import("./cursor.js").Cursor} cursor */
export function zonesSection({ runs, end }, cursor) {
  const zones = runs.flatMap((run) =>
    run.zoneTimes.map(([gap, blind, longest, from], zone) => ({
      run,
      ...run.algorithm.zones[zone],
      gap,
      blind,
      longest,
      from,
    })),
  );
  if (zones.length === 0) return undefined;
  const { length } = timeColumns(end);
  /** @type {Column<(typeof zones)[number]>[]} */
  const columns = [
    { key: "zone", title: "zone", value: (zone) => zone.name },
    { key: "blind", ...length("blind time"), value: (zone) => zone.blind },
    { key: "share", title: "% of the run", value: ({ run, blind }) => (100 * blind) / run.duration, text: short },
    { key: "longest", ...length("longest at once"), value: (zone) => zone.longest },
    { key: "gap", ...length("with no holder"), value: (zone) => zone.gap },
    { key: "nodes", title: "nodes", value: ({ run, nodes }) => listNames(run.algorithm, nodes) },
  ];
  if (runs.length > 1) columns.push({ key: "run", title: "run", value: (zone) => zone.run.summary.label });
  const words = `${counted(zones.length, "zone")}. Choose one to jump to the longest time that it was blind.`;
  return section(
    "zones",
    "Zones",
    html("p", { class: "hint" }, ...explained(words)),
    drawList({
      name: "zone",
      prefix: "zone-",
      columns,
      rows: zones,
      firstOrder: "-blind",
      jump: ({ run, from, longest }) => (longest > 0 ? cursor.jumpTo(run, from, longest, 3) : cursor.show(0, end)),
    }),
  );
}
