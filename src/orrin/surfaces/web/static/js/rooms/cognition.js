import { get } from "../api.js";
import { bar, shift } from "../charts.js";
import { fill, h } from "../dom.js";
import { count, day, duration, number, percent, signed, words } from "../format.js";
import { card, empty, stat, table } from "../widgets.js";

const COLUMNS = ["Function", "Picks", "Learned value", "Predicted cost", "Time taken", "Tokens"];
const each = (seconds, cycles) =>
  cycles ? `${duration(seconds / cycles)} a cycle` : "no cycles yet";

const functionRow = ({ name, use, appraisal: { value, cost } }) => [
  words(name),
  number(use.picks),
  value === null ? "–" : h("span.measure", shift(0, value), h("span.amount", signed(value))),
  cost.toFixed(4),
  use.picks ? duration(use.seconds) : "–",
  number(use.tokens),
];

const SPENT = ["Day", "Caller", "Calls", "Input", "Cached", "Output", "Reasoning", "Total"];
const total = ({ usage }) => usage.input + usage.output;

const spendingRow = (spent) => [
  day(spent.day),
  spent.caller,
  ...[spent.calls, ...["input", "cached", "output", "reasoning"].map((n) => spent.usage[n])].map(
    number,
  ),
  `${spent.usage.estimated ? "about " : ""}${number(total(spent))}`,
];

function triggerBars(triggers) {
  const ranked = Object.entries(triggers).sort(([, a], [, b]) => b - a);
  if (!ranked.length) return empty("No trigger has fired yet.");
  const row = ([name, n]) =>
    h("li", h("span", name), bar(n / ranked[0][1]), h("strong", number(n)));
  return h("ol.scores", ranked.map(row));
}

export function open() {
  const [rate, triggers, cost, functions] = [h(".stats"), h("div"), h(".stats"), h("div")];
  const days = h("div");
  return {
    title: "Cognition",
    lede: "What Orrin chooses to do, what it expects of each choice, and what that costs.",
    view: [
      card(
        "Thinking cost",
        "The loop's own CPU time since the first start, and the LLM's tokens over 30 days.",
        h(".stacked", cost, days),
      ),
      card("Ignition", "How often each trigger has fired.", h(".beside", rate, triggers)),
      card(
        "Functions",
        "Value and cost are in units of reward. A value is the mean over its last ten contexts.",
        functions,
      ),
    ],
    load: () => Promise.all([get("cognition"), get("llm/spending")]),
    draw([report, spending]) {
      const { cycles, ignitions } = report;
      const tokens = spending.reduce((sum, spent) => sum + total(spent), 0);
      const calls = spending.reduce((sum, spent) => sum + spent.calls, 0);
      const share = percent(cycles && ignitions / cycles);
      fill(rate, stat("Ignition rate", share, `${number(ignitions)} of ${count(cycles, "cycle")}`));
      fill(triggers, triggerBars(report.triggers));
      fill(
        cost,
        stat(
          "CPU, reactive",
          duration(report.reactive_cpu),
          each(report.reactive_cpu, cycles - ignitions),
        ),
        stat(
          "CPU, deliberate",
          duration(report.deliberate_cpu),
          each(report.deliberate_cpu, ignitions),
        ),
        stat("Tokens", number(tokens), count(calls, "LLM call")),
      );
      days.hidden = !calls;
      fill(days, table("Tokens by day and caller", SPENT, spending.map(spendingRow)));
      const ranked = report.functions.toSorted((a, b) => b.use.picks - a.use.picks);
      fill(functions, table("Functions", COLUMNS, ranked.map(functionRow)));
    },
  };
}
