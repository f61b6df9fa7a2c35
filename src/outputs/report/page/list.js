// A table that sorts and turns pages, and whose rows lead somewhere.
import { button, html, refill } from "./dom.js";
import { duration, longUnit, seconds } from "./numbers.js";
import { saveTable } from "./save.js";
import { explained } from "./terms.js";
import { choose, chosen, chosenNumber, watch } from "./view.js";

const pageLength = 10;

/** @param {Cell} a @param {Cell} b */
function compareCells(a, b) {
  return Number((a ?? -1) > (b ?? -1)) - Number((a ?? -1) < (b ?? -1));
}

/**
 * Columns of times. They are saved in exact seconds, but under a long timeline they are shown in its unit.
 * @param {number} end
 */
export function timeColumns(end) {
  const unit = longUnit(end);
  /** @param {(time: number) => string} format @param {string} never @returns {(time: number) => string} */
  const orElse = (format, never) => (time) => (Number.isFinite(time) ? format(time) : never);
  return {
    /** @param {string} title */
    moment: (title) => ({
      title: `${title} (s)`,
      text: seconds,
      shown: unit && { title: `${title} (${unit.name})`, text: orElse((time) => (time / unit.size).toFixed(4), "") },
    }),
    /** @param {string} title @param {string} never The words for one that outlasts the run. */
    length: (title, never = "") => ({
      title: `${title} (s)`,
      text: orElse(seconds, never),
      shown: unit && { title, text: orElse(duration, never) },
    }),
  };
}

/** @template Row @param {List<Row>} list */
export function drawList({ name, prefix, columns, rows, firstOrder, jump }) {
  const [sortKey, pageKey] = [`${prefix}sort`, `${prefix}page`];
  const order = () => chosen(sortKey, firstOrder);
  const pages = Math.ceil(rows.length / pageLength);
  const page = () => Math.abs(Math.floor(chosenNumber(pageKey, 0))) % pages;
  let sorted = rows;
  watch([sortKey], () => {
    const { value } = columns.find(({ key }) => order().replace("-", "") === key) ?? columns[0];
    const way = order().startsWith("-") ? -1 : 1;
    sorted = [...rows].sort((a, b) => way * compareCells(value(a), value(b)));
  });

  const shownColumns = columns.map((column) => ({ ...column, ...column.shown }));
  /** @param {Row} row @param {Column<Row>[]} which */
  const cellsOf = (row, which) =>
    which.map(({ value, text = String }) => (value(row) === null ? null : text(value(row))));
  /** @param {Row} row @param {number} place */
  const line = (row, place) => {
    const [first, ...rest] = cellsOf(row, shownColumns).map((text) => text ?? "–");
    /** @param {MouseEvent} event */
    const onclick = ({ target }) => {
      if (target instanceof Element && target.matches("dfn") && matchMedia("(hover: none)").matches) return;
      jump(row);
      document.getElementById("timeline")?.scrollIntoView();
      for (const part of ["canvas", ".drawing"]) document.querySelector(part)?.scrollIntoView({ block: "nearest" });
    };
    return html(
      "tr",
      { onclick },
      html("td", {}, html("button", { id: `${name}-${place}`, class: "link" }, first)),
      ...rest.map((text) => html("td", {}, ...explained(text))),
    );
  };
  /** @param {Column<Row>} column */
  const head = ({ key, title }) => {
    const state = order() === key ? "ascending" : order() === `-${key}` && "descending";
    const sort = () => choose({ [sortKey]: state === "ascending" ? `-${key}` : key, [pageKey]: null });
    return html("th", { "aria-sort": state }, button(`${prefix}sort-${key}`, title, "Sort", sort));
  };
  /** @param {number} by */
  const turn = (by) => () => choose({ [pageKey]: (page() + pages + by) % pages });

  const element = html("div");
  watch([sortKey, pageKey], () => {
    const shown = sorted.slice(page() * pageLength, (page() + 1) * pageLength);
    const table = html(
      "table",
      { class: "list" },
      html("thead", {}, html("tr", {}, ...shownColumns.map(head))),
      html("tbody", {}, ...shown.map(line)),
    );
    const paging = [
      button(`${prefix}earlier-page`, "‹", "The page before", turn(-1)),
      `page ${page() + 1} of ${pages}`,
      button(`${prefix}later-page`, "›", "The next page", turn(1)),
    ];
    const save = saveTable(`${name}s`, () => [
      columns.map(({ title }) => title),
      ...sorted.map((row) => cellsOf(row, columns)),
    ]);
    refill(
      element,
      html("div", { class: "scroller" }, table),
      html("div", { class: "controls" }, ...(pages > 1 ? paging : []), save),
    );
  });
  return element;
}
