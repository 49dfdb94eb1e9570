// The pieces that the rooms of incidents, checks and sources share.

import { send } from "./api.js";
import { h } from "./dom.js";
import { count, duration, fileName, number, secondsBetween, sum } from "./format.js";
import { figure, plot } from "./plots.js";
import { asking, button, field, input, meta, tag, time } from "./widgets.js";

export const incidentLink = (id, text) => h("a", { href: `#/incidents/${id}` }, text);
export const actionRoute = (name) => `actions/${encodeURIComponent(name)}`;

export function standing(incident, now) {
  const length = duration(Math.max(secondsBetween(incident.opened, incident.closed ?? now), 1));
  return meta(
    !incident.closed && tag("open", "bad"),
    incident.closed && (incident.recovered ? tag("over", "good") : tag("no recovery was seen")),
    incident.is_muted && tag("muted"),
    incident.is_quiet && tag("the trouble has stopped", "warm"),
    incident.acknowledged && tag("acknowledged"),
    ["began ", time(incident.opened)],
    incident.closed ? `closed after ${length}` : `open for ${length}`,
  );
}

export function ending({ stage, status }) {
  if (stage !== "finished") return stage;
  if (status === null) return "did not finish";
  return status ? `failed with status ${status}` : "ran";
}

export const running = (name, verb) => async () => {
  const run = await send("POST", `${actionRoute(name)}/${verb}`);
  return `${name}: ${run ? ending(run) : "turned on"}.`;
};

export const offering = ({ action }) =>
  h(
    ".actions.offered",
    h("p", "Shall I run ", h("strong", action), "?"),
    button("Approve", running(action, "approve"), { id: `approve-${action}`, class: "primary" }),
    button("Decline", running(action, "decline"), { id: `decline-${action}` }),
  );

/** `sources` are offered as choices. */
export function muting(id, sources = []) {
  const optional = (name, options) => input(name, { required: false, ...options });
  const choices = sources.map((value) => h("option", { value }));
  const body = () =>
    h(
      ".fields",
      field("With the words", optional("words", { placeholder: "any" })),
      field(
        "From the log, folder or check",
        optional("source", { placeholder: "any", value: sources[0], list: "mutable" }),
      ),
      h("datalist", { id: "mutable" }, choices),
      field("For", optional("length", { value: "1 hour", placeholder: "until lifted" })),
    );
  const action = (values) => send("POST", "mutes", values).then(() => "Muted.");
  return asking("Mute", { title: "Hold notices back", body, verb: "Mute", action }, { id });
}

export function responses({ id, closed, acknowledged, is_muted, evidence }) {
  const places = evidence.map(({ origin }) => origin.slice(origin.indexOf(":") + 1));
  const acknowledge = () =>
    send("POST", `incidents/${id}/acknowledge`).then(() => "You will hear only of its end.");
  return [
    !closed && !acknowledged && button("Acknowledge", acknowledge, { id: `acknowledge-${id}` }),
    !is_muted && muting(`mute-${id}`, [...new Set(places)]),
  ];
}

export const summary = ({ incident, offer }, now) => [
  h("p.text.headline", incidentLink(incident.id, incident.title)),
  incident.cause && h("p.text.evidence", `Likely cause: ${incident.cause}`),
  offer && offering(offer),
  h(".actions", standing(incident, now), !incident.closed && responses(incident)),
];

/** Bars of lines, for a log or for one of its patterns. */
export function countsPlot(id, { start, width }, lines, size) {
  const steps = lines[0].values.length;
  const totals = lines.map(({ name, values }) => `${name}: ${number(sum(values))}`);
  const spec = {
    label: `${totals.join(", ")}, over ${duration(steps * width)}`,
    times: lines[0].values.map((_, step) => start + step * width),
    start: start - width / 2,
    end: start + (steps - 0.5) * width,
    lines: lines.map((each) => ({ ...each, shape: "bars" })),
    format: number,
    min: 0,
  };
  return plot(id, spec, size);
}

export const logFigure = (chart) =>
  figure(
    fileName(chart.log),
    count(sum(chart.trouble), "error"),
    countsPlot(`log ${chart.log}`, chart, [
      { name: "Errors", values: chart.trouble, tone: "bad" },
      { name: "Other lines", values: chart.others, tone: "edge" },
    ]),
    `Lines per ${chart.width === 60 ? "minute" : duration(chart.width)}. A request that gets a 5xx counts as an error.`,
  );

export function triesFigure(name, tries) {
  const failed = tries.filter((each) => !each.is_up).length;
  const times = tries.map((each) => each.time);
  const passes = tries.map((each) => (each.is_up ? (each.seconds ?? 0) : null));
  const spec = {
    label: `${name}: ${failed} of ${count(tries.length, "try", "tries")} failed`,
    times,
    start: times[0] - 1,
    end: times.at(-1) + 1,
    lines: [
      { name: "Took", values: passes },
      {
        name: "Failed",
        values: tries.map((t) => (t.is_up ? null : 0)),
        tone: "bad",
        shape: "dots",
      },
    ],
    format: duration,
    min: 0,
  };
  return figure(name, `${failed} of ${tries.length} failed`, plot(`tries ${name}`, spec));
}
