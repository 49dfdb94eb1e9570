// One stored decision as a picture. It draws the record, and adds nothing to it.

import { get } from "../api.js";
import { competition, stackedScores, total } from "../charts.js";
import { fill, h } from "../dom.js";
import { count, day, number, signed, source, words } from "../format.js";
import { empty, link, meta, table, tag } from "../widgets.js";

const STEPS = {
  Percepts: "What came in. Intensity is how grave it is, from 0 to 1.",
  Winner: "What had Orrin's attention. The bar is salience: how much each stood out.",
  Trigger: "Whether something called for a closer look. Belief is how sure a finding is.",
  Scores: "What Orrin could do about it. Terms to the right of the line count in favour.",
  Outcome: "What came of it, and what that earned at once, from −1 to 1.",
  "Later credit": "What it has earned since. Orrin learns from both.",
};

const step = (title, ...body) =>
  h("li", h("h2", title), h(".card", h("p.hint", STEPS[title]), body));
const amount = (value) => tag(signed(value), value > 0 ? "good" : value < 0 ? "bad" : "plain");

function percepts({ percepts: kept, winner, recalled }) {
  if (!kept.length) return empty("Nothing from outside: this came from Orrin's own state.");
  const row = (each) =>
    h(
      "li",
      h("p.text", each.text),
      meta(each.kind, `from ${source(each)}`, `intensity ${each.intensity.toFixed(2)}`),
    );
  return [
    h("ol.rows", kept.map(row)),
    winner.parts > kept.length && h("p.hint", `And ${number(winner.parts - kept.length)} more.`),
    recalled > 0 && h("p.hint", `This recalled ${count(recalled, "memory", "memories")}.`),
  ];
}

function ignition({ triggers, conclusion }) {
  if (!triggers.length) return h("p", "Reactive: no trigger fired.");
  const finding = (each) =>
    h("li", h("p.text", each.claim), meta(`belief ${each.belief.toFixed(2)}`));
  return [
    h(
      "p.tags",
      "Deliberate, ignited by",
      triggers.map((each) => tag(each, "warm")),
    ),
    conclusion?.findings.length > 0 && h("ol.rows", conclusion.findings.map(finding)),
    conclusion?.checked.length > 0 && h("p.hint", `Checked: ${conclusion.checked.join(" · ")}`),
  ];
}

function selection({ scores, masked }, meanings) {
  const name = (score) =>
    score === scores[0] ? tag(words(score.function), "good") : words(score.function);
  const terms = Object.keys(scores[0].terms).map((term) => [
    term,
    ...scores.map((s) => signed(s.terms[term], 3)),
  ]);
  const totals = ["total", ...scores.map((score) => signed(total(score), 3))];
  return [
    stackedScores(scores, name, meanings),
    h(
      "details",
      h("summary", "The numbers"),
      table(
        "Score terms",
        ["Term", ...scores.map((score) => words(score.function))],
        [...terms, totals],
      ),
      masked.length > 0 && h("p.hint", `Not eligible: ${masked.map(words).join(", ")}.`),
    ),
  ];
}

const outcome = ({ scores, failed, outcome: text, reward }) =>
  h(
    "p.tags",
    amount(reward),
    h("strong", words(scores[0].function)),
    failed && tag("failed", "bad"),
    h("span.text", text),
  );

const credit = ({ credits }) =>
  credits.length
    ? credits.map((each) => h("p.tags", amount(each.amount), h("span.text", each.reason)))
    : empty("None so far. A rating, a memory put to use or a goal met would show here.");

export function open({ id }) {
  const [about, picture] = [h("section.card.accent"), h("ol.picture")];
  return {
    title: `Decision ${id}`,
    lede: "The record as it was stored, from what was perceived to what it earned.",
    view: [about, picture],
    load: () => Promise.all([get("why", { decision: id }), get("why/terms")]),
    draw([decision, meanings]) {
      const around = h(
        "a",
        { href: link("timeline", { before: decision.id + 1 }) },
        "What came before",
      );
      const moment = `${day(decision.time)} ${decision.time.slice(11, 19)}`;
      fill(
        about,
        h("p.text.lead", decision.reason),
        decision.winner && h("p.text.clamped", decision.winner.text),
        meta(moment, `cycle ${number(decision.cycle)}`, around),
      );
      fill(
        picture,
        step("Percepts", percepts(decision)),
        step("Winner", decision.winner ? competition(decision) : empty("Nothing was salient.")),
        step("Trigger", ignition(decision)),
        step("Scores", selection(decision, meanings)),
        step("Outcome", outcome(decision)),
        step("Later credit", credit(decision)),
      );
    },
  };
}
