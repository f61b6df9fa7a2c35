// The words at the top of the page.

import { button, html } from "./dom.js";
import { assumedFacts, causeFacts } from "./summary_details.js";
import { explained } from "./terms.js";

/** @param {string} command @param {string} folder Where its paths start from. @param {string} [scenario] */
export function reproduction(command, folder, scenario) {
  const code = html("code", { class: "command" }, command);
  const copy = button("", "Copy", "Copy the command", () => {
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(command).then(
      () => copy.replaceChildren("Copied"),
      () => copy.replaceChildren("Press Ctrl+C"),
    );
  });
  return html(
    "div",
    { class: "reproduce" },
    html("div", {}, code, copy),
    html("p", { class: "hint" }, `Run it in ${folder}`),
    scenario &&
      html("details", {}, html("summary", {}, "The scenario in full"), html("pre", { tabindex: 0 }, scenario)),
  );
}

/** @param {string} title @param {string} outcome */
export function heading(title, outcome, level = /** @type {"h1" | "h2"} */ ("h1")) {
  return html(level, {}, title, outcome && html("span", { class: "badge", "data-outcome": outcome }, outcome));
}

/** @param {string[]} warnings */
export function warningLines(warnings) {
  return warnings.map((warning) => html("p", { class: "omission warning" }, `Warning: ${warning}.`));
}

/** By dotted key. @param {unknown} value @returns {[key: string, text: string][]} */
function settingsOf(value, key = "") {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    return [[key, typeof value === "string" ? value : JSON.stringify(value)]];
  return Object.entries(value).flatMap(([name, inner]) => settingsOf(inner, key ? `${key}.${name}` : name));
}

/** For each run, the settings that not all runs share. @param {Summary[]} summaries */
function differences(summaries) {
  const all = summaries.map(({ scenario }) => new Map(settingsOf(JSON.parse(scenario))));
  return all.map((own) =>
    [...own]
      .filter(([key, text]) => !["name", "description"].includes(key) && all.some((other) => other.get(key) !== text))
      .map(([key, text]) => `${key} = ${text.length > 40 ? `${text.slice(0, 40)}…` : text}`)
      .join(", "),
  );
}

/** @param {string} title @param {[string, string][]} facts In the terminal's words. @param {[string, string][]} more */
function factList(title, facts, more) {
  const rows = [...facts, ...more].flatMap(([name, text], row) => [
    html("dt", {}, ...explained(name)),
    html("dd", { class: row >= facts.length && "more" }, ...explained(text)),
  ]);
  return rows.length > 0 && html("div", {}, html("h3", {}, title), html("dl", {}, ...rows));
}

export function printSummary() {
  document.body.classList.add("summary-alone");
  addEventListener("afterprint", () => document.body.classList.remove("summary-alone"), { once: true });
  print();
}

/** @param {(Run | Convergence)[]} runs @param {string} folder */
export function summarySections(runs, folder) {
  const summaries = runs.map(({ summary }) => summary);
  const several = summaries.length > 1;
  const differing = differences(summaries);
  const sections = summaries.map(
    ({ title, label, outcome, warnings, headline, verdict, notes, findings, setting, scenario, command }, run) =>
      html(
        "section",
        { class: "summary" },
        run === 0 && button("print", "Print", "Print the summary alone", printSummary),
        heading(title, outcome, several ? "h2" : "h1"),
        several &&
          html("div", { class: "which" }, html("b", {}, label), html("div", { class: "hint" }, differing[run])),
        ...warningLines(warnings),
        html("p", { class: "headline words" }, ...explained(headline)),
        ...[verdict, ...notes].map((text) => html("p", { class: "words" }, ...explained(text))),
        html(
          "div",
          { class: "columns" },
          factList("What was found", findings, "gaps" in runs[run] ? causeFacts(runs[run]) : []),
          factList("What was assumed", setting, "gaps" in runs[run] ? assumedFacts(runs[run]) : []),
        ),
        reproduction(command, folder, scenario),
      ),
  );
  return html("div", { id: "summaries", class: "columns" }, ...sections);
}
