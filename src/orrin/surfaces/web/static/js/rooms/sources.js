import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { count, fileName, measure, number, source, sum } from "../format.js";
import { countsPlot, logFigure } from "../health.js";
import { figure, plot } from "../plots.js";
import { card, empty, link, meta, rows, searching, tabs, tag } from "../widgets.js";

const SPANS = [
  ["3600", "Hour"],
  ["86400", "Day"],
  ["604800", "Week"],
  ["2592000", "30 days"],
];
const SEARCHED_FROM = 12;

const finder = searching("Search series", "Part of a name");

function pattern(chart, each) {
  const request = `Requests ${each.route && `to ${each.route} `}that got ${each.status}`;
  const tone = each.is_trouble ? "bad" : each.level === "warning" ? "warm" : "accent";
  const id = `pattern ${each.level} ${request} ${each.example} ${chart.patterns.indexOf(each)}`;
  return [
    h("p.text.clamped", each.status ? request : h("code", each.example)),
    meta(tag(each.level, tone === "accent" ? "plain" : tone), count(sum(each.lines), "line")),
    countsPlot(id, chart, [{ name: "Lines", values: each.lines, tone }], "small"),
  ];
}

const logView = (chart) => [
  h("p.hint", chart.log),
  logFigure(chart),
  h("h3", "Patterns"),
  h(
    "ol.rows",
    rows(chart.patterns, (each) => pattern(chart, each), "No lines in that time."),
  ),
  chart.more > 0 && h("p.hint", `And ${count(chart.more, "rarer pattern")}.`),
];

function series(origin, { name, points, usual }) {
  const [times, values] = [0, 1].map((place) => points.map((each) => each[place]));
  const edge = (place) => usual.map((range) => range?.[place] ?? null);
  const range = usual.at(-1)?.map(measure).join(" to ");
  const spec = {
    label: `${name}: from ${measure(Math.min(...values))} to ${measure(Math.max(...values))}`,
    times,
    start: times[0] - 1,
    end: times.at(-1) + 1,
    lines: [{ name, values }],
    low: edge(0),
    high: edge(1),
    format: measure,
  };
  const note = range ? `Usually ${range} at this time.` : "Its usual band is not learned yet.";
  return figure(name, measure(values.at(-1)), plot(`series ${origin} ${name}`, spec), note);
}

export function open({ log, of, span = "3600" }) {
  const [logs, origins, body] = [h("ul.choices"), h("ul.choices"), h(".stacked")];
  const [shown, search] = [card("", "", body), finder.view()];
  const spans = tabs("Span", SPANS, span, (value) => link("sources", { log, span: value }));
  shown.firstChild.append(spans);
  body.before(search);

  const choice = (text, note, values, isChosen) =>
    h(
      "li",
      h(
        "a",
        { href: link("sources", values), "aria-current": isChosen && "true", title: values.log },
        h("span.text", text),
        h("span.hint", note),
      ),
    );

  return {
    title: "Sources",
    lede: "What each log says over time, and each series beside its usual band.",
    isPolled: true,
    view: [h(".columns.wide-right", card("Logs and series", "", logs, origins), shown)],
    async load() {
      const all = await get("charts");
      const path = log ?? (of ? null : all.logs[0]);
      const origin = path ? null : (of ?? Object.keys(all.series)[0]);
      const words = all.series[origin] > SEARCHED_FROM && finder.words;
      return {
        all,
        origin,
        chart: path && (await get("charts/log", { path, span })),
        page: origin && (await get("charts/series", { origin, words })),
      };
    },
    draw({ all, origin, chart, page }) {
      const ofLog = (path) =>
        choice(fileName(path), "log", { log: path, span }, path === chart?.log);
      const ofSeries = ([each, n]) =>
        choice(
          source({ origin: each }),
          count(n, "series", "series"),
          { of: each },
          each === origin,
        );
      fill(logs, all.logs.map(ofLog));
      fill(origins, Object.entries(all.series).map(ofSeries));
      spans.hidden = !chart;
      search.hidden = !(all.series[origin] > SEARCHED_FROM);
      const name = chart ? fileName(chart.log) : origin ? source({ origin }) : "Nothing yet";
      shown.querySelector("h2").textContent = name;
      const rest = page && page.total - page.series.length;
      fill(
        body,
        chart && logView(chart),
        page?.series?.map((each) => series(origin, each)),
        page?.total === 0 && empty("No such series."),
        rest > 0 && h("p.hint", `And ${number(rest)} more, which a search reaches.`),
        !chart && !page && empty("Watch a log or a CSV file, or add a check."),
      );
    },
  };
}
