import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { count, day } from "../format.js";
import { card, entry, field, form, input, link, pager, rows, tabs } from "../widgets.js";

const SIEVES = [
  ["", "All"],
  ["thoughts", "Thoughts"],
  ["effects", "With an effect"],
  ["ignitions", "Ignited"],
];

export function open({ sieve = "", until, before }) {
  const [days, axis, list, more] = [h("ol.days"), h("p.axis"), h("ol.rows"), h("div")];
  const goTo = async (values) => void (location.hash = link("timeline", { sieve, ...values }));
  const date = input("until", { type: "date", value: until, max: "9999-12-31" });
  const title = date.value ? `Up to ${day(date.value)}` : "Latest decisions";
  const decisions = card(title, "", list, more);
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
    load: () => get("archive/decisions", { sieve, until, before }),
    draw(page) {
      const most = Math.max(...page.days.map((each) => each.decisions));
      fill(
        days,
        page.days.map((each) => column(each, most)),
      );
      fill(axis, h("span", day(page.days[0].date)), h("span", "today"));
      fill(list, rows(page.entries, entry, "No such decision is kept."));
      fill(more, pager("timeline", { sieve, until, before }, page.older));
    },
  };
}
