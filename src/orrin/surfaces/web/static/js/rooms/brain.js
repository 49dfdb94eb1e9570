import { get } from "../api.js";
import { competition } from "../charts.js";
import { fill, h } from "../dom.js";
import { capital, count, duration, number, percent, signed, words } from "../format.js";
import { figure, plot } from "../plots.js";
import { card, empty, entry, link, meta, rows, tabs, time, why } from "../widgets.js";

const SPANS = [
  ["600", "10 minutes"],
  ["3600", "Hour"],
  ["86400", "Day"],
];
const TONES = { signal: "accent", demand: "warm", host: "cool" };
const LONGEST_SILENCE = 300;
const GROUPS = { signal: "Signals", demand: "Demands", host: "This machine" };

function stages({ latest, pause, quiet_for }) {
  const did = {
    Perceive: latest && count(latest.winner.parts, "percept"),
    Recall: latest && count(latest.recalled, "memory", "memories"),
    Workspace: latest?.winner.kind,
    Ignition: latest && (latest.triggers.join(", ") || "reactive"),
    Select: latest && `${words(latest.scores[0].function)}, of ${latest.scores.length}`,
    Execute: latest?.outcome,
    Reward: latest && signed(latest.reward),
    Persist: latest && `decision ${latest.id}`,
    Maintain: `pausing ${duration(pause)}`,
    Idle: quiet_for >= 1 ? `quiet for ${duration(quiet_for)}` : "not now",
  };
  const isLit = (name) => name === "Ignition" && latest?.triggers.length;
  return Object.entries(did).map(([name, text]) =>
    h(isLit(name) ? "li.lit" : "li", h("strong", name), h("span.clamped", text ?? "nothing yet")),
  );
}

function bandOf({ group, low, high }) {
  if (group === "demand") return "";
  if (high.at(-1) === null) return ", band not learned yet";
  if (group === "signal") return `, set point ${percent(high.at(-1))}`;
  return `, usually ${percent(low.at(-1))} to ${percent(high.at(-1))}`;
}

function gauge({ times, start, end }, each) {
  const name = each.name === "cpu" ? "CPU" : capital(each.name);
  const peak = percent(Math.max(...each.values));
  const drawn = plot(`gauge ${each.name}`, {
    label: `${name}: at most ${peak}`,
    times,
    start,
    end,
    gap: Math.max(LONGEST_SILENCE, (end - start) / 60),
    lines: [{ name, values: each.values, tone: TONES[each.group] }],
    ...(each.group !== "demand" && { low: each.low, high: each.high }),
    format: percent,
    min: 0,
    max: 1,
  });
  const now = each.latest === null ? "" : `${percent(each.latest)} now`;
  return figure(name, now, drawn, `Peak ${peak}${bandOf(each)}`);
}

function gauges(chart) {
  return Object.entries(GROUPS).map(([group, title]) => {
    const read = chart.gauges.filter((g) => g.group === group && g.values.some((v) => v !== null));
    const drawn = read.map((each) => gauge(chart, each));
    return h("div", h("h3", title), read.length ? h(".gauges", drawn) : empty("No readings yet."));
  });
}

export function open({ span = "3600" }) {
  const [cycle, steps, contest, charts] = [h("div"), h("ol.stages"), h("div"), h(".stacked")];
  const [situations, ignitions] = [h("ol.rows"), h("ol.rows")];
  const history = card("Over time", "", charts);
  history.firstChild.append(tabs("Span", SPANS, span, (value) => link("brain", { span: value })));
  return {
    title: "Brain",
    lede: "The cycle as it runs: what competes, what wins, and what sets off deliberation.",
    view: [
      card("The ten stages", "What each did the last time something won.", steps, cycle),
      h(
        ".columns",
        card("Competition", "The latest candidates, by salience.", contest),
        card("Bound situations", "Percepts that shared a time and an entity.", situations),
      ),
      history,
      card("What ignited", "The latest cycles that deliberated, with their triggers.", ignitions),
    ],
    load: () => get("brain", { span }),
    draw(brain) {
      const { latest } = brain;
      fill(steps, stages(brain));
      const last = latest ? [["last winner at ", time(latest.time)], why(latest.id)] : [];
      fill(cycle, meta(`Cycle ${number(brain.cycles)}`, ...last));
      fill(contest, latest ? competition(latest) : empty("Nothing has competed yet."));
      fill(situations, rows(brain.situations, entry, "Nothing has come together yet."));
      fill(ignitions, rows(brain.ignitions, entry, "Every cycle so far was reactive."));
      fill(charts, gauges(brain.chart));
    },
  };
}
