// Bars and lines, drawn by hand.

import { h, svg } from "./dom.js";
import { capital, clock, percent, signed } from "./format.js";
import { meta, tag } from "./widgets.js";

const WIDTH = 240;
const HEIGHT = 60;
const LONGEST_SILENCE = 300;

export const bar = (share) =>
  h("span.bar", { "aria-hidden": "true" }, h("span", { "--share": Math.min(share, 1) }));

/** A value from −1 to 1, or its move from one such value to another. */
export function shift(from, to) {
  const place = (value) => (Math.max(-1, Math.min(value, 1)) + 1) / 2;
  const span = { "--from": place(Math.min(from, to)), "--to": place(Math.max(from, to)) };
  return h(`span.shift.${to < from ? "down" : "up"}`, { "aria-hidden": "true" }, h("span", span));
}

/** The winner of a decision's workspace and its rivals, as salience bars. */
export function competition({ winner, rivals }) {
  const full = Math.max(winner.salience, 1);
  const row = (each) =>
    h(
      each === winner ? "li.won" : "li",
      h("p.text.clamped", each.text),
      h("p.measure", bar(each.salience / full), each.salience.toFixed(2)),
      meta(
        each === winner && tag("won", "good"),
        each.kind,
        each.parts > 1 && `binds ${each.parts}`,
      ),
    );
  return h("ol.contenders", [winner, ...rivals].map(row));
}

/** Runs of points with nothing missing, so that time spent closed is a gap and not a line. */
function runs({ times, start, end }, levels) {
  const gap = Math.max(LONGEST_SILENCE, (end - start) / 60);
  const found = [];
  times.forEach((time, index) => {
    if (levels[index] === null) return;
    if (!index || levels[index - 1] === null || time - times[index - 1] > gap) found.push([]);
    const x = (WIDTH * (time - start)) / Math.max(end - start, 1);
    found.at(-1).push(`${x.toFixed(1)},${(HEIGHT * (1 - levels[index])).toFixed(1)}`);
  });
  return found;
}

const path = (pieces) => pieces.map((run) => `M${run[0]}L${run.join(" ")}`).join("");

function bandOf({ group, low, high }) {
  if (group === "demand") return "";
  if (high.at(-1) === null) return "band not learned yet";
  if (group === "signal") return `set point ${percent(high.at(-1))}`;
  return `usual ${percent(low.at(-1))} to ${percent(high.at(-1))}`;
}

export function gauge(chart, each) {
  const name = each.name === "cpu" ? "CPU" : capital(each.name);
  const known = each.values.filter((value) => value !== null);
  const [lows, highs] = [runs(chart, each.low), runs(chart, each.high)];
  const band = highs.map((run, index) => [...run, ...lows[index].toReversed()]);
  const label = `${name}: from ${percent(Math.min(...known))} to ${percent(Math.max(...known))}`;
  return h(
    `figure.gauge.${each.group}`,
    h("figcaption", h("span", name), h("strong", percent(known.at(-1)))),
    svg(
      "svg",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": label,
      },
      svg("path.band", { d: path(band) }),
      svg("path.edge", { d: path(highs) }),
      svg("path.line", { d: path(runs(chart, each.values)) }),
    ),
    h(
      "p.axis",
      h("span", clock(chart.start)),
      h("span", bandOf(each)),
      h("span", clock(chart.end)),
    ),
  );
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
export const total = (score) => sum(Object.values(score.terms));

/** Each function's terms, stacked to the right of zero if they count for it and left if against. */
export function stackedScores(scores, nameOf) {
  const reach = (sign) =>
    Math.max(...scores.map((s) => sum(Object.values(s.terms).map((v) => Math.max(sign * v, 0)))));
  const [left, right] = [reach(-1), reach(1)];
  const width = left + right || 1;
  const place = (value) => (value + left) / width;
  const terms = Object.keys(scores[0].terms);
  const colour = (term) => ({ "--colour": `var(--term-${terms.indexOf(term) % 10})` });

  function stack(score) {
    const ends = { [-1]: 0, 1: 0 };
    const segment = ([term, value]) => {
      const from = ends[Math.sign(value)];
      const to = (ends[Math.sign(value)] += value);
      const span = { "--from": place(Math.min(from, to)), "--to": place(Math.max(from, to)) };
      return h("span.segment", { ...span, ...colour(term), title: `${term} ${signed(value, 3)}` });
    };
    return h(
      "span.stack",
      { "aria-hidden": "true" },
      Object.entries(score.terms)
        .filter(([, value]) => value)
        .map(segment),
      h("span.zero", { "--from": place(0) }),
      h("span.total", { "--from": place(total(score)) }),
    );
  }

  const used = terms.filter((term) => scores.some((score) => score.terms[term]));
  const row = (score) =>
    h("li", h("span", nameOf(score)), stack(score), h("strong", signed(total(score))));
  return [
    h("ol.scores", scores.map(row)),
    h(
      "ul.legend",
      used.map((term) => h("li", colour(term), term)),
      h("li.sum", "total"),
    ),
  ];
}
