// Bars, and the pictures of a competition and of its scores.

import { h } from "./dom.js";
import { signed, sum } from "./format.js";
import { meta, tag } from "./widgets.js";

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

export const total = (score) => sum(Object.values(score.terms));

/** Each function's terms, stacked to the right of zero if they count for it and left if against. */
export function stackedScores(scores, nameOf, meanings) {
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
      used.map((term) => h("li", colour(term), h("strong", term), `: ${meanings[term]}`)),
      h("li.sum", h("strong", "total"), `: ${meanings.total}`),
    ),
  ];
}
