// The list of faults, with what each cost.
import { html, section } from "./dom.js";
import { drawList, timeColumns } from "./list.js";
import { counted } from "./numbers.js";
import { explained } from "./terms.js";

/** @param {Recording} recording @param {import("./cursor.js").Cursor} cursor */
export function faultsSection({ runs, end }, cursor) {
  const faults = runs.flatMap((run) =>
    run.faults.map(([from, to, kind, target, recovery, blind]) => ({ run, from, to, kind, target, recovery, blind })),
  );
  if (faults.length === 0) return undefined;
  const { moment, length } = timeColumns(end);
  /** @type {Column<(typeof faults)[number]>[]} */
  const columns = [
    { key: "at", ...moment("at"), value: (fault) => fault.from },
    { key: "kind", title: "kind", value: (fault) => fault.kind },
    { key: "target", title: "nodes or links", value: (fault) => fault.target },
    {
      key: "for",
      ...length("for", "to the end"),
      value: ({ run, from, to }) => (to === run.duration ? Infinity : to - from || null),
    },
    {
      key: "recovery",
      ...length("recovery time", "not recovered"),
      value: (fault) => fault.recovery ?? Infinity,
    },
  ];
  if (faults.some(({ blind }) => blind !== null))
    columns.push({ key: "blind", ...length("blind time"), value: (fault) => fault.blind });
  if (runs.length > 1) columns.push({ key: "run", title: "run", value: (fault) => fault.run.summary.label });

  const total = runs.reduce((sum, { faultCount }) => sum + faultCount, 0);
  const listed =
    faults.length < total
      ? `, of which the ${faults.length.toLocaleString("en")} with the longest recovery are listed. faults.csv has all`
      : "";
  const joins = faults.some(({ kind }) => kind === "join") ? " The blind time of a join includes the wait for it." : "";
  const words = `${counted(total, "fault")}${listed}. Choose one to jump to it. Its recovery time counts from its start, and so does the time spent blind until then. Faults that overlap share that time.${joins}`;
  return section(
    "faults",
    "Faults",
    html("p", { class: "hint" }, ...explained(words)),
    drawList({
      name: "fault",
      prefix: "fault-",
      columns,
      rows: faults,
      firstOrder: "at",
      jump: ({ run, from, recovery }) => cursor.jumpTo(run, from, recovery ?? run.duration - from, 0.3),
    }),
  );
}
