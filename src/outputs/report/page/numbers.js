// Numbers as text, and searches among them.
import { leastDailyTime, plainNumbers, timeUnits, year } from "./constants.js";

const day = 86400e9;

/** As in the CSV files: seconds with nine places. @param {number} time */
export function seconds(time) {
  const digits = String(Math.round(time)).padStart(10, "0");
  return `${digits.slice(0, -9)}.${digits.slice(-9)}`;
}

/** @param {number} time */
function unitFor(time) {
  const fits = timeUnits.find(({ name, size, from }) => time >= from || (name === "h" && time === size));
  return fits ?? { size: 1, name: "s" };
}

/** @param {number} count */
function threeDigits(count) {
  return count < 100 ? String(Number(count.toPrecision(3))) : count.toFixed(0);
}

/** Three digits and a unit. @param {number} time */
export function duration(time) {
  const { size, name } = unitFor(time);
  return `${threeDigits(time / size)} ${name}`;
}

/** To the nanosecond, as in `2 days 3 h 0.25 s`. @param {number} time */
export function exactTime(time) {
  let rest = time;
  const parts = timeUnits
    .filter(({ size }) => size > 1e9)
    .flatMap(({ name, size }) => {
      const count = Math.floor(rest / size);
      rest -= count * size;
      return count > 0 ? `${count} ${count === 1 ? name.replace("days", "day") : name}` : [];
    });
  if (rest > 0 || parts.length === 0) parts.push(`${seconds(rest).replace(/\.?0+$/, "")} s`);
  return parts.join(" ");
}

/** The unit of a time axis of this length, if it is above a second. @param {number} length */
export function longUnit(length) {
  return timeUnits.find(({ size }) => size > 1e9 && length > 10 * size);
}

/** `1.5`, which is seconds, `500ms` or `2 min`. NaN for anything else. @param {string} text */
export function parseTime(text) {
  const [, number, unit] = text.trim().match(/^([\d.,]+(?:e-?\d+)?)\s*(\D*)$/i) ?? [];
  /** @type {Record<string, number>} */
  const sizes = { "": 1e9, ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, min: 6e10, h: 3.6e12, d: day, y: year };
  return Number(number?.replace(",", ".")) * sizes[unit?.toLowerCase()];
}

/** What a value is multiplied by to give nanoseconds, and the words that follow. @param {Metric} metric @param {number} value */
function scaleFor({ ofTime }, value) {
  if (!ofTime) return { factor: 1e9, per: "" };
  return value * day >= leastDailyTime ? { factor: day, per: " a day" } : { factor: year, per: " a year" };
}

/** @param {number} value */
export function short(value, digits = 3) {
  if (value >= 100 && value < plainNumbers.below) return value.toFixed(0);
  if (value === 0 || (value >= plainNumbers.from && value < 100)) return String(Number(value.toPrecision(digits)));
  return value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
}

/** A metric's value in the unit that suits it. @param {Metric} metric @param {number} value */
export function formatMetric(metric, value) {
  if (!metric.isTime && !(metric.ofTime && value > 0)) return short(value);
  const { factor, per } = scaleFor(metric, value);
  return duration(factor * value) + per;
}

/** Both ends in the unit of the higher. @param {Metric} metric @param {number} low @param {number} high */
export function formatRange(metric, low, high) {
  if (!metric.isTime && !metric.ofTime) return `${short(low)} to ${short(high)}`;
  const { factor } = scaleFor(metric, high);
  return `${threeDigits((factor * low) / unitFor(factor * high).size)} to ${formatMetric(metric, high)}`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** @param {number} count */
export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** Round values for an axis. @param {number} from @param {number} to @param {number} most */
export function ticks(from, to, most, finest = 0) {
  const least = Math.max((to - from) / most, finest);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(from / step);
  return { step, values: range(Math.floor(to / step) - first + 1).map((index) => (first + index) * step) };
}

/** How many items at the front of a sorted list pass the test. @template T @param {ArrayLike<T>} list @param {(item: T) => boolean} test */
export function bisect(list, test) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
