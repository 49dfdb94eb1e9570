// Charts over time, drawn by Chart.js. It is large, so it is fetched when one first comes into view.

import { h } from "./dom.js";
import { asBrowserTime } from "./format.js";

const [HOUR, DAY, YEAR] = [3600, 86_400, 365 * 86_400];
const NOON_MS = 500 * DAY;
const STEPS = [
  ...[1, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800],
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 7, 14, 30, 90].map((days) => days * DAY),
];
const TICK_WIDTH = 75;
const date = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });
const darkness = matchMedia("(prefers-color-scheme: dark)");
const colours = new Map();

/** By id. A chart outlives the redrawing of what is around it, and so does its tooltip. */
const plots = new Map();
let library;
let failures = 0;

/** A module that failed to load is never asked for again under the same address. */
const loadLibrary = () =>
  (library ??= import(`../lib/Chart.bundle.js?${failures}`).catch(() => {
    [library, failures] = [null, failures + 1];
  }));

/** A canvas cannot read a CSS variable. */
function colour(name) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(h("span.probe", { "--colour": `var(--${name})` }));
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(name);
}

const faint = (name) => colour(name).replace(")", ", 0.15)").replace("rgb(", "rgba(");

function datasets({ times, lines, low, high, gap }) {
  const xs = times.map(asBrowserTime);
  const data = (values) => values.map((y, index) => ({ x: xs[index], y }));
  const common = { spanGaps: gap ? gap * 1000 : false, pointRadius: 0, pointHoverRadius: 3 };
  const drawn = lines.map(({ name, values, tone = "accent", shape = "line" }) => ({
    ...common,
    type: shape === "bars" ? "bar" : "line",
    label: name,
    data: data(values),
    borderColor: colour(tone),
    backgroundColor: colour(tone),
    borderWidth: shape === "line" ? 1.75 : 0,
    pointRadius: shape === "dots" ? 3 : values.length < 12 ? 2 : 0,
    maxBarThickness: 28,
    categoryPercentage: 1,
    clip: shape === "dots" ? false : undefined,
  }));
  if (!high) return drawn;
  const edge = { ...common, type: "line", pointHoverRadius: 0, borderColor: colour("edge") };
  const band = { ...edge, borderWidth: 1, backgroundColor: faint(lines[0].tone ?? "accent") };
  return [
    ...drawn,
    { ...band, label: "Usually at most", data: data(high), fill: "+1" },
    { ...band, label: "Usually at least", data: data(low) },
  ];
}

/** Ticks at round times of the clock, as many as there is room for. */
function placeTicks(axis) {
  const most = Math.max(axis.chart.width / TICK_WIDTH, 3);
  const step = 1000 * (STEPS.find((each) => (axis.max - axis.min) / each < 1000 * most) ?? YEAR);
  const shift = new Date(axis.max).getTimezoneOffset() * 60_000;
  const first = Math.ceil((axis.min - shift) / step) * step + shift;
  const length = Math.floor((axis.max - first) / step) + 1;
  axis.ticks = Array.from({ length }, (_, index) => ({ value: first + index * step }));
}

/** If the chart covers more than one day, the first tick of each also names it. */
function tickLabel(value, index, ticks) {
  const step = (ticks[1]?.value - ticks[0].value) / 1000;
  if (step >= DAY) return date.format(value + NOON_MS); // summer time moves midnight by an hour
  const time = this.format(value, step < 60 ? "HH:mm:ss" : "HH:mm");
  const before = index ? ticks[index - 1].value : null;
  const isOneDay = date.format(this.min) === date.format(this.max);
  const isNewDay = !before || date.format(before) !== date.format(value);
  return isNewDay && !isOneDay ? [time, date.format(value)] : time;
}

function options({ start, end, lines, format, min, max }) {
  const isBars = lines[0].shape === "bars";
  const axis = { grid: { color: colour("rule") }, border: { display: false }, stacked: isBars };
  const ticks = { color: colour("quiet"), font: { size: 11 } };
  return {
    animation: false,
    parsing: false,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    scales: {
      x: {
        ...axis,
        type: "time",
        min: asBrowserTime(start),
        max: asBrowserTime(end),
        offset: false,
        grid: { display: false },
        time: { tooltipFormat: "EEE d MMM HH:mm:ss" },
        ticks: { ...ticks, maxRotation: 0, autoSkip: false, callback: tickLabel },
        afterBuildTicks: placeTicks,
      },
      y: {
        ...axis,
        min,
        max,
        ticks: { ...ticks, maxTicksLimit: 4, precision: isBars ? 0 : undefined, callback: format },
      },
    },
    plugins: {
      legend: {
        display: lines.length > 1,
        align: "end",
        onClick: null,
        labels: { color: colour("quiet"), boxWidth: 10, boxHeight: 10 },
      },
      tooltip: {
        displayColors: false,
        filter: (item) => item.parsed.y !== null,
        callbacks: { label: (item) => `${item.dataset.label}: ${format(item.parsed.y)}` },
      },
    },
  };
}

async function paint(each) {
  if (!each.isVisible || !each.isStale) return;
  await loadLibrary();
  if (!globalThis.Chart || !each.isStale || !each.frame.isConnected) return;
  each.isStale = false;
  const settings = { data: { datasets: datasets(each.spec) }, options: options(each.spec) };
  if (each.chart) Object.assign(each.chart, settings).update();
  else each.chart = new Chart(each.frame.firstChild, { type: "line", ...settings });
}

const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const each = plots.get(target.dataset.plot);
    if (each) paint(Object.assign(each, { isVisible: isIntersecting }));
  }
});

darkness.addEventListener("change", () => {
  colours.clear();
  for (const each of plots.values()) paint(Object.assign(each, { isStale: true }));
});

/** Stands for a chart in a room's view, and holds it for as long as it is on the page. */
class TimePlot extends HTMLElement {
  connectedCallback() {
    const each = plots.get(this.dataset.plot);
    this.append(each.frame);
    sight.observe(each.frame);
  }

  disconnectedCallback() {
    queueMicrotask(() => {
      const each = plots.get(this.dataset.plot);
      if (!each || each.frame.isConnected) return;
      sight.unobserve(each.frame);
      each.chart?.destroy();
      plots.delete(this.dataset.plot);
    });
  }
}
customElements.define("time-plot", TimePlot);

/**
 * `times`, `start`, `end` and `gap` are in seconds; a longer pause than `gap` breaks a line.
 * Each of `lines` has a `name`, `values`, and perhaps a `tone` and a `shape`: "bars" or "dots".
 * `low` and `high` are the edges of a band. `label` says in words what the chart shows.
 */
export function plot(id, spec, size = "medium") {
  if (!plots.has(id)) plots.set(id, { frame: h("div", { "data-plot": id }, h("canvas")) });
  const each = plots.get(id);
  Object.assign(each.frame.firstChild, { role: "img", ariaLabel: spec.label });
  paint(Object.assign(each, { spec, isStale: true }));
  return h(`time-plot.${size}`, { "data-plot": id });
}

export const figure = (name, value, drawn, note) =>
  h(
    "figure.gauge",
    h("figcaption", h("span.text", name), h("strong", value)),
    drawn,
    note && h("p.hint", note),
  );
