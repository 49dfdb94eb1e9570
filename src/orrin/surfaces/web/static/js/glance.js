// The top of Now: whether all is well, and what today holds.

import { send } from "./api.js";
import { fill, h } from "./dom.js";
import { capital, count, day } from "./format.js";
import { summary } from "./health.js";
import { asking, button, card, field, input, link, meta, rows } from "./widgets.js";

const MOST_ITEMS = 50;

function calm({ checks, logs }) {
  const { up = 0, ...others } = checks;
  const looks = up + logs + (others.down ?? 0) > 0;
  const facts = [
    up > 0 && h("a", { href: link("checks") }, `${count(up, "check")} up`),
    ...Object.entries(others).map(([state, n]) =>
      h("a", { href: link("checks") }, `${n} ${state}`),
    ),
    logs > 0 && h("a", { href: link("sources") }, `${count(logs, "log")} watched`),
    !looks && "No log is watched and no check is running, so this speaks only for the machine.",
  ];
  // A check can stay down after its incident has been closed.
  const headline = others.down ? `${count(others.down, "check")} down` : "All is well";
  return h(
    `section.card.state.${others.down ? "bad" : "good"}`,
    h("h2.lead", headline),
    meta(...facts),
  );
}

export function state(glance, now) {
  if (!glance.open.length) return calm(glance);
  return h(
    "section.card.state.bad",
    h("h2.lead", count(glance.open.length, "open incident")),
    h(
      "ol.rows",
      rows(glance.open, (each) => summary(each, now)),
    ),
  );
}

const appointment = (each, today) =>
  h(
    ".appointment",
    h(
      "time",
      { datetime: each.start },
      !each.start.startsWith(today) && `${day(each.start)} `,
      each.has_time ? each.start.slice(11, 16) : "All day",
    ),
    h("div", h("p.text", capital(each.text)), h("p.hint", each.source)),
  );

function item({ id, list, text, due, source }) {
  const done = () => send("DELETE", `items/${id}`).then(() => `Ticked off: ${text}`);
  return h(
    ".actions.unbroken",
    h("div", h("p.text", text), meta(list, due && `due ${day(due)}`, source)),
    id !== null && button("Done", done, { "aria-label": `Done: ${text}` }),
  );
}

const adding = {
  title: "Add to a list",
  verb: "Add",
  body: () =>
    h(".fields", field("Item", input("text")), field("List", input("to", { value: "to-do" }))),
  action: (values) => send("POST", "items", values).then(() => "Added."),
};

export function agendaCard() {
  const [today, later, items] = [h("ol.rows"), h("ol.rows"), h("ol.rows")];
  const [laterName, itemsName] = [h("summary"), h("summary")];
  const view = card(
    "Today",
    "",
    today,
    h("details", laterName, later),
    h(
      "details",
      itemsName,
      items,
      h(".actions", asking("Add an item", adding, { id: "add-item" })),
    ),
  );
  return {
    view,
    draw(entries, listed, now) {
      const date = now.slice(0, 10);
      const days = Object.groupBy(entries, (each) =>
        each.start.startsWith(date) ? "on" : "after",
      );
      const { on = [], after = [] } = days;
      const entry = (each) => appointment(each, date);
      fill(today, rows(on, entry, "Nothing is planned for today."));
      fill(later, rows(after, entry, "Nothing is planned."));
      fill(items, rows(listed.slice(0, MOST_ITEMS), item, "Your lists are empty."));
      laterName.textContent = `The next six days (${after.length})`;
      const part = listed.length > MOST_ITEMS ? `the first ${MOST_ITEMS} of ` : "";
      itemsName.textContent = `Lists (${part}${listed.length})`;
    },
  };
}
