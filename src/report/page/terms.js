// The field's terms, explained where they appear.
import { html, tipped } from "./dom.js";

/** A longer term comes before any that it contains. @type {[term: string, meaning: string][]} */
const glossary = [
  [
    "model gap",
    "Time when the nodes' caches and their real states disagree on whether anyone holds a token, or on whether all nodes are safe.",
  ],
  ["stale acknowledgement", "A reply from the token's last lap that is still in a cache, and is taken for a new one."],
  ["stale cache", "A cache that no longer shows the neighbour's real state."],
  ["token in flight", "A node has let go, and the message that hands the token on has not yet arrived."],
  ["gap", "An interval in which no node holds a token."],
  ["blind", "With no node that sees. A node sees while it holds a token, once it has woken."],
  ["excess", "Time with more holders than the algorithm allows."],
  ["holder", "A node that has a token, going by its own state and its caches."],
  ["cache", "What a node last heard of a neighbour's state."],
  [
    "stabilized",
    "In a legitimate configuration, with every cache current and no outdated message on its way, or anywhere that this leads without a fault.",
  ],
  ["legitimate", "Of the states of all nodes together: among those that the algorithm is meant to run in."],
  ["unsafe", "Breaking the algorithm's own safety condition, going by the real states."],
  [
    "recovery time",
    "From a fault's start until the network is stabilized again. After an outage, some node must also hold the token that it held up.",
  ],
  ["daemon", "What chooses the nodes that move next, in the model where nodes see their neighbours at once."],
  ["closure", "No step leads out of the legitimate configurations."],
  ["convergence", "Every run reaches a legitimate configuration."],
  ["fingerprint", "A hash of every change in a run. Equal fingerprints mean the same run."],
];
const anyTerm = new RegExp(`\\b(${glossary.map(([term]) => term).join("|")})(?=s?\\b)`, "i");

/** The text, with each term in it ready to explain itself. @param {string} text */
export function explained(text) {
  const seen = new Set();
  return text.split(anyTerm).map((part, index) => {
    const entry = index % 2 === 1 && !seen.has(part) && glossary.find(([term]) => term === part.toLowerCase());
    seen.add(part);
    return entry ? html("dfn", { ...tipped(entry[1]), "aria-label": undefined }, part) : part;
  });
}

/** The same meanings, for the keyboard and for print. @param {Element} page */
export function termsUsedIn(page) {
  const used = new Set([...page.querySelectorAll("dfn")].map(({ textContent }) => textContent?.toLowerCase()));
  const entries = glossary.filter(([term]) => used.has(term)).sort(([a], [b]) => a.localeCompare(b));
  return (
    entries.length > 0 &&
    html(
      "details",
      { id: "terms" },
      html("summary", {}, "The terms on this page"),
      html("dl", {}, ...entries.flatMap(([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)])),
    )
  );
}
