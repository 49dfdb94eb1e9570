// Numbers and times in words. Times are shown in Orrin's zone, whatever the browser's is.

let now = new Date().toISOString();

export const setNow = (time) => (now = time);

const wall = (time) => new Date(`${time.slice(0, 19)}Z`);
const DAY = { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" };
const dayOfThisYear = new Intl.DateTimeFormat(undefined, DAY);
const dayOfAnyYear = new Intl.DateTimeFormat(undefined, { ...DAY, year: "numeric" });
const whole = new Intl.NumberFormat();
const brief = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });

export function day(time) {
  const format = time.slice(0, 4) === now.slice(0, 4) ? dayOfThisYear : dayOfAnyYear;
  return format.format(new Date(time.slice(0, 10)));
}

export const when = (time) =>
  time.slice(0, 10) === now.slice(0, 10)
    ? time.slice(11, 19)
    : `${day(time)} ${time.slice(11, 16)}`;

const onTheWall = (seconds) =>
  new Date(seconds * 1000 + (wall(now) - Math.floor(Date.parse(now) / 1000) * 1000)).toISOString();

export const clock = (seconds) => when(onTheWall(seconds));

/** The moment at which the browser's clock reads as Orrin's did, for what knows only that zone. */
export const asBrowserTime = (seconds) => Date.parse(onTheWall(seconds).slice(0, -1));

export const secondsBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / 1000;

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const measure = (value) =>
  Math.abs(value) < 1000 ? brief.format(value) : whole.format(Math.round(value));
/** Rounded down, so that only no failure at all shows as 100%. */
export const uptime = (share) => `${Math.floor(share * 10_000 + 1e-6) / 100}%`;
export const fileName = (path) => path.split(/[/\\]/).pop();
export const number = (value) => whole.format(value);
export const count = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;
export const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
export const words = (name) => name.replaceAll("_", " ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function signed(value, digits = 2) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

export function duration(seconds) {
  if (seconds < 1) return `${(seconds * 1000).toFixed(seconds && seconds < 0.01 ? 1 : 0)} ms`;
  if (seconds < 90) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  if (seconds >= 172_800) return `${Math.round(seconds / 86_400)} days`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function source({ origin, line, page }) {
  const names = { user: "you", host: "this machine", orrin: "Orrin" };
  const place = page ? `, page ${page}` : line ? `, passage at line ${line}` : "";
  const name = origin.startsWith("check:") ? origin.slice("check:".length) : fileName(origin);
  return (names[origin] ?? name) + place;
}
