// What a summary adds for someone who must sign it: where the blind time came from, and what was taken for granted.
import { counted, duration } from "./numbers.js";

/** @param {Run} run @returns {[label: string, text: string][]} */
export function causeFacts({ causeTotals }) {
  const parts = causeTotals
    .filter(([cause]) => cause !== "unsafe")
    .sort((a, b) => b[2] - a[2])
    .map(([cause, count, time]) => `${cause}: ${duration(time)}, in ${counted(count, "interval")}`);
  return parts.length > 0 ? [["blind from", parts.join("; ")]] : [];
}

/** @param {Run} run @returns {[label: string, text: string][]} */
export function assumedFacts({ summary, algorithm, faultCount }) {
  if (summary.isJudged) return [];
  const noDevice = `none given, so ${algorithm.tokens.length > 0 ? "a holder sees at once and " : ""}no battery runs out`;
  /** @type {[label: string, text: string][]} */
  const facts = JSON.parse(summary.scenario).device ? [] : [["device", noDevice]];
  facts.push(["failures", summary.failures || (faultCount > 0 ? "none listed" : "none: no node or link ever fails")]);
  return facts;
}
