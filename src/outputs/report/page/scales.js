// Scales: where a value goes along an axis, and which values to mark there.
import { headroom, leastDailyTime, logarithmicRatio, timeUnits, year } from "./constants.js";
import { formatMetric, range, short, ticks } from "./numbers.js";

const secondsAYear = year / 1e9;

/** Round durations in seconds, for the marks of a logarithmic scale. */
const roundTimes = [
  ...range(11).map((power) => 10 ** (power - 9)),
  60,
  600,
  3600,
  36e3,
  ...range(5).map((power) => 864e2 * 10 ** power),
];

/** Values that read as round in the metric's own unit, a decade or so apart. @param {Metric | null} metric */
function roundValues(metric) {
  if (metric?.isTime) return roundTimes;
  if (!metric?.ofTime) return range(40).map((power) => 10 ** (power - 20));
  const daily = roundTimes.filter((time) => 1e9 * time >= leastDailyTime && time <= 86400).map((time) => time / 86400);
  return [...roundTimes.filter((time) => time <= 3600).map((time) => time / secondsAYear), ...daily];
}

/** @param {Metric | null} metric @param {number} least @param {number} most @param {number} count */
function evenMarks(metric, least, most, count) {
  const span = metric?.ofTime ? (most * 86400 >= 300 ? 86400 : secondsAYear) : 1;
  const timed = metric?.isTime || metric?.ofTime;
  const unit = timed ? (timeUnits.find(({ size }) => 1e9 * most * span >= 3 * size)?.size ?? 1) / 1e9 / span : 1;
  return ticks(least / unit, most / unit, count).values.map((value) => value * unit);
}

/**
 * A scale that takes in every value. Unless told, it is logarithmic for rare events and values that span decades.
 * @param {Metric | null} metric @param {number[]} values @param {string} kind `log`, `linear` or `auto`. @param {number} count The most marks.
 * @returns {Scale}
 */
export function valueScale(metric, values, kind, count = 7) {
  const positive = values.filter((value) => value > 0);
  const most = positive.reduce((a, b) => Math.max(a, b), 0) || 1;
  const least = positive.reduce((a, b) => Math.min(a, b), most);
  /** @param {number[]} marks @returns {[number, string][]} */
  const named = (marks) =>
    marks.map((value) => [value, metric && value ? formatMetric(metric, value * (1 + 1e-9)) : short(value)]);
  if (kind === "linear" || (kind !== "log" && !metric?.rare && most <= logarithmicRatio * least)) {
    // Values that crowd far from zero get the whole axis.
    const margin = 0.05 * (most - least);
    const crowded = kind !== "linear" && margin > 0 && least > most / 4 && !values.includes(0);
    const [low, high] = crowded ? [least - margin, most + margin] : [0, headroom * most];
    return {
      marks: named(evenMarks(metric, low, high, count)),
      place: (value) => (value - low) / (high - low),
      isLog: false,
      shows: (value) => low <= value && value <= high,
    };
  }

  const round = roundValues(metric);
  const first = round.filter((value) => value <= least).at(-1) ?? least;
  const last = Math.max(round.find((value) => value >= most) ?? most, 2 * first);
  const marks = round.filter((value) => first <= value && value <= last);
  // Zero has a place of its own, clear of the rest.
  const floor = values.includes(0) ? 0.12 : 0;
  return {
    marks: [
      ...(floor > 0 ? [/** @type {[number, string]} */ ([0, metric?.rare ? "none seen" : "0"])] : []),
      ...named(marks.filter((_, index) => index % Math.ceil(marks.length / count) === 0)),
    ],
    place: (value) =>
      value > 0 ? floor + ((1 - floor) * Math.log(Math.max(1, value / first))) / Math.log(last / first) : 0,
    isLog: true,
    shows: (value) => (value === 0 && floor > 0) || (first <= value && value <= last),
  };
}

/** For numbers without a unit. @param {string} title @param {number[]} values @returns {PlotAxis} */
export function plainAxis(title, values, kind = "linear") {
  return { ...valueScale(null, values, kind), title };
}

/** The places of a key's values, the least quantity first. @param {Axis} axis */
export function sortedPlaces({ labels, numbers }) {
  return range(labels.length).sort((a, b) => (numbers[a] ?? a) - (numbers[b] ?? b));
}

/** For the values of a swept key, which it takes by their places. @param {Axis} axis @param {string} kind @returns {Scale} */
export function keyScale(axis, kind) {
  const positive = axis.numbers.filter((number) => number > 0);
  const isLog = positive.length > 1 && (kind === "log" || (kind !== "linear" && axis.spansDecades));
  const [least, most] = [Math.min(...positive), Math.max(...positive)];
  const zero = Math.log(least) - Math.log(most / least) / Math.min(positive.length - 1, 8);
  const spots = axis.labels.map((_, place) => {
    const number = axis.numbers[place] ?? place;
    return !isLog ? number : number > 0 ? Math.log(number) : zero;
  });
  const [first, last] = [Math.min(...spots), Math.max(...spots)];
  return {
    marks: sortedPlaces(axis).map((place) => [place, axis.labels[place]]),
    place: (place) => (last > first ? (spots[place] - first) / (last - first) : 0.5),
    isLog,
  };
}
