import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, number, source, when } from "../format.js";
import {
  ending,
  incidentLink,
  logFigure,
  muting,
  offering,
  responses,
  standing,
  summary,
  triesFigure,
} from "../health.js";
import { actionEntry, actionsCard, output } from "../remedies.js";
import { button, card, code, empty, link, meta, pager, rows, time, why } from "../widgets.js";

function mute({ id, words, source: from, until }) {
  const what = words ? `Notices with “${words}”` : "All notices";
  const lift = () => send("DELETE", `mutes/${id}`).then(() => "Lifted.");
  return [
    h("p.text", from ? `${what} from ${from}` : what),
    h(
      ".actions",
      meta(until ? `until ${when(until)}` : "until you lift it"),
      button("Lift", lift, { id: `lift-${id}` }),
    ),
  ];
}

function overview(before) {
  const [open, closed, mutes, more] = [h("ol.rows"), h("ol.rows"), h("ol.rows"), h("div")];
  const [muted, actions] = [card("Mutes", "", mutes), actionsCard()];
  muted.firstChild.append(muting("mute"));
  return {
    title: "Incidents",
    lede: "Trouble that lasts, what caused it, and what ended it.",
    isPolled: true,
    view: [
      h(
        ".columns.wide-left",
        h(".stacked", card("Open", "", open), card("Over", "", closed, more)),
        h(".stacked", muted, actions.view),
      ),
    ],
    load: () =>
      Promise.all([
        get("glance"),
        get("archive/incidents", { before }),
        get("mutes"),
        actions.load(),
      ]),
    draw([glance, page, allMutes, declared], { time: now }) {
      const past = page.closed.map((incident) => ({ incident }));
      const entry = (each) => summary(each, now);
      fill(open, rows(glance.open, entry, "Nothing is wrong now."));
      fill(closed, rows(past, entry, "None yet."));
      fill(more, pager("incidents", { before }, page.older));
      fill(mutes, rows(allMutes, mute, "Nothing is muted."));
      actions.draw(declared);
    },
  };
}

function events({ incident, notices, runs }) {
  const symptoms = incident.evidence.map((each) => ({
    at: each.first,
    text: each.origin.startsWith("check:") ? each.what : `${source(each)}: ${each.what}`,
    notes: [each.goes_on ? "still failing" : each.last !== each.first && ["until ", time(each.last)]],
  }));
  const told = notices.map((each) => ({
    at: each.time,
    text: `${each.held ? "Held back" : "Told you"}: ${each.text.split("\n")[0]}`,
    notes: [why(each.decision)],
  }));
  const tried = runs.map((each) => ({
    at: each.time,
    text: `${each.action}: ${ending(each)}`,
    notes: [each.is_auto && "by itself", each.verdict !== "awaited" && each.verdict],
    more: output(each),
  }));
  const how = incident.ended_by ? `Over. It ended when ${incident.ended_by}` : "Over";
  const closing = incident.recovered ? how : "Closed, as its check was stopped or its log fell silent";
  const end = incident.closed ? [{ at: incident.closed, text: closing, notes: [] }] : [];
  return [...symptoms, ...tried, ...told, ...end]
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .map(({ at, text, notes, more }) => h("li", h("p.text", text), meta(time(at), ...notes), more));
}

function excerpt(each, place) {
  const around = (lines) => lines.map((line) => h("span", line));
  const where = each.number ? `${source(each)}, line ${number(each.number)}` : source(each);
  return [
    h("p.hint", `${capital(each.what)}, in ${where}`),
    code(`Excerpt ${place + 1}: ${where}`, [
      around(each.before),
      each.lines.map((line) => h("mark", line)),
      around(each.after),
    ]),
  ];
}

function story(id) {
  const [head, charts, timeline] = [h("section.card"), h(".stacked"), h("ol.stream")];
  const [lines, remedies, earlier] = [h("ol.rows"), h("ol.rows"), h("ol.rows")];
  const [overTime, inContext] = [card("Over time", "", charts), card("Log lines", "", lines)];
  return {
    title: `Incident ${id}`,
    lede: h("a", { href: link("incidents") }, "← All incidents"),
    isPolled: true,
    view: [
      head,
      h(
        ".columns.wide-left",
        h(".stacked", overTime, inContext),
        h(
          ".stacked",
          card("Timeline", "", timeline),
          card("Remedies", "", remedies),
          card("Earlier ones like it", "", earlier),
        ),
      ),
    ],
    load: () => get(`incidents/${encodeURIComponent(id)}/story`),
    draw(whole, { time: now }) {
      const { incident, offer } = whole;
      fill(
        head,
        h("h2.text.lead", incident.title),
        incident.cause
          ? h("p.text", h("strong", "Likely cause: "), incident.cause)
          : empty("No cause has been found."),
        incident.findings.map((each) => h("p.text.evidence", each)),
        offer && offering(offer),
        h(".actions", standing(incident, now), responses(incident)),
      );
      const checks = Object.entries(whole.checks).map(([name, tries]) => triesFigure(name, tries));
      fill(charts, checks, whole.logs.map(logFigure));
      overTime.hidden = !charts.children.length;
      const quoted = incident.evidence.filter((each) => each.origin.startsWith("log:"));
      fill(lines, rows(quoted, excerpt, ""));
      inContext.hidden = !quoted.length;
      fill(timeline, events(whole));
      fill(remedies, rows(whole.remedies, actionEntry, "No action is declared for this."));
      const before = (each) => [
        h("p.text", incidentLink(each.id, each.cause || each.title)),
        each.ended_by && h("p.hint", `It ended when ${each.ended_by}`),
        standing(each, now),
      ];
      fill(earlier, rows(whole.earlier, before, "This is the first."));
    },
  };
}

export const open = ({ id, before }) => (id ? story(id) : overview(before));
