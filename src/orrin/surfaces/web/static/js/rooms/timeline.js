import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { count, day } from "../format.js";
import {
  card,
  empty,
  entry,
  field,
  form,
  input,
  link,
  pager,
  rows,
  searching,
  tabs,
} from "../widgets.js";

const SIEVES = [
  ["", "All"],
  ["thoughts", "Thoughts"],
  ["effects", "With an effect"],
  ["ignitions", "Ignited"],
];

const finder = searching("Search decisions", "Search by words");

function byDay(entries) {
  const days = Map.groupBy(entries, (each) => each.time.slice(0, 10));
  return [...days].map(([date, ofDay]) => [h("h3", day(date)), h("ol.rows", rows(ofDay, entry))]);
}

export function open({ sieve = "", until, before }) {
  const [days, axis, list, more] = [h("ol.days"), h("p.axis"), h(".stacked"), h("div")];
  const goTo = async (values) => void (location.hash = link("timeline", { sieve, ...values }));
  const date = input("until", { type: "date", value: until, max: "9999-12-31" });
  const decisions = card("Latest decisions", "", finder.view(), list, more);
  decisions.firstChild.append(
    tabs("Show", SIEVES, sieve, (value) => link("timeline", { sieve: value, until })),
  );

  function column(each, most) {
    const label = `${day(each.date)}: ${count(each.decisions, "decision")}`;
    const options = {
      href: link("timeline", { sieve, until: each.date }),
      title: label,
      "aria-label": label,
      "aria-current": each.date === until && "date",
    };
    return h(
      "li",
      each.decisions > 0 && h("a", options, h("span", { "--share": each.decisions / most })),
    );
  }

  return {
    title: "Timeline",
    lede: "Decisions are kept for 30 days, and those that had an effect for 180.",
    view: [
      card("The last 30 days", "", days, axis, form(field("Go back to", date), "Go", goTo)),
      decisions,
    ],
    load: () => get("archive/decisions", { sieve, until, before, words: finder.words }),
    draw(page) {
      const most = Math.max(...page.days.map((each) => each.decisions));
      fill(
        days,
        page.days.map((each) => column(each, most)),
      );
      fill(axis, h("span", day(page.days[0].date)), h("span", "today"));
      const last = (before && page.entries[0]?.time) || until;
      if (last) decisions.querySelector("h2").textContent = `Up to ${day(last)}`;
      fill(list, page.entries.length ? byDay(page.entries) : empty("No such decision is kept."));
      fill(more, pager("timeline", { sieve, until, before }, page.older));
    },
  };
}
