// The decision with which a sweep's page opens. It prints on one sheet.

import { button, html, omission } from "./dom.js";
import { heading, printSummary } from "./summary.js";

const largestPrint = 13;
/** So many letters fill A4 or Letter at that size, with room to spare. */
const lettersOnSheet = 3200;
/** What the rest of its last line and the space below take, for a paragraph. */
const lettersAfterParagraph = 70;

/** The type shrinks as the text grows, since nothing may be left out. @param {Element} sheet */
function printSize(sheet) {
  const letters = (sheet.textContent ?? "").length + lettersAfterParagraph * sheet.querySelectorAll("p, dd").length;
  return largestPrint * Math.min(1, Math.sqrt(lettersOnSheet / letters));
}

/** @param {string} title @param {Sheet} sheet */
export function sheetSection(title, { headline, reason, evidence, basis, cautions, assumed }) {
  const targets = evidence.flatMap(({ target, outcome, text }) => [
    html("dt", {}, html("span", { class: "badge", "data-outcome": outcome }, outcome)),
    html("dd", {}, html("b", {}, target), ` ${text}`),
  ]);
  const sheet = html(
    "section",
    { class: "sheet" },
    button("print", "Print", "Print the decision alone", printSummary),
    heading(title, ""),
    html("p", { class: "headline" }, headline),
    html("p", {}, reason),
    html("h2", {}, "Targets and evidence"),
    html("dl", { class: "evidence" }, ...targets),
    html("p", {}, basis),
    ...cautions.map((caution) => omission(`Caution: ${caution}`)),
    html("h2", {}, "What was assumed"),
    html(
      "dl",
      { class: "assumed" },
      ...assumed.flatMap(([name, text]) => [html("dt", {}, name), html("dd", {}, text)]),
    ),
    html("div", { class: "signature" }, ...["Name", "Signature", "Date"].map((word) => html("span", {}, word))),
  );
  sheet.style.setProperty("--print-size", `${printSize(sheet)}px`);
  return html("div", { id: "summaries" }, sheet);
}
