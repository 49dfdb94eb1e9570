// The pieces that rooms share.

import { explain, query } from "./api.js";
import { h } from "./dom.js";
import { when, words } from "./format.js";

const TOAST_MS = 6000;
const LONG_TEXT = 500;
const LONG_LINES = 5;
let toastTimer;

export const refresh = () => dispatchEvent(new Event("refresh"));

export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), TOAST_MS);
}

export const link = (room, values = {}) => `#/${room}?${query(values)}`;
export const time = (moment) => h("time", { datetime: moment }, when(moment));
export const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text);
export const empty = (...text) => h("p.empty", ...text);
export const meta = (...parts) =>
  h(
    "p.meta",
    parts.map((each) => each && [h("span", each), " "]),
  );
export const rows = (items, draw, none) =>
  items.length ? items.map((item, place) => h("li", draw(item, place))) : h("li", empty(none));

export const why = (decision, text = "Why") =>
  h("a", { href: `#/decision/${decision}`, "aria-label": `${text}: decision ${decision}` }, text);

export const card = (title, hint, ...body) =>
  h("section.card", h("header", h("h2", title), hint && h("p.hint", hint)), body);

export const stat = (label, value, note) =>
  h(".stat", h("p.hint", label), h("p.figure", value), note && h("p.hint", note));

export const field = (label, control) => h("label.field", h("span", label), control);

export const input = (name, options = {}) =>
  h("input", { name, type: "text", autocomplete: "off", required: true, ...options });

export const tick = (label, options) =>
  h("label.tick", h("input", { type: "checkbox", ...options }), h("span.text", label));

/** Lines that may scroll, and so must be reachable by keyboard. */
export const code = (label, lines) =>
  h("pre.source", { tabindex: 0, role: "region", "aria-label": label }, h("code", lines));

/** A search that outlives its room. It stays out of the address, and so out of the history. */
export function searching(label, placeholder) {
  const search = {
    words: "",
    view() {
      const options = { type: "search", required: false, "aria-label": label, placeholder };
      const box = input("words", { ...options, value: search.words });
      function find(event) {
        event?.preventDefault();
        search.words = box.value.trim();
        refresh();
      }
      box.addEventListener("input", () => box.value || find());
      return h("form", { role: "search", onsubmit: find }, box, h("button.primary", "Search"));
    },
  };
  return search;
}

/** Long text, such as a passage, starts folded. */
export function folded(text) {
  const body = h("p.text", text);
  if (text.length <= LONG_TEXT && text.split("\n").length <= LONG_LINES) return body;
  return h(".folded", body, h("details", h("summary", "All of it")));
}

export const entry = (each) => [
  h("p.text", each.text || "Nothing was salient"),
  meta(
    time(each.time),
    `${words(each.chosen)}: ${each.outcome}`,
    each.parts > 1 && tag(`binds ${each.parts} percepts`),
    each.triggers.length > 0 && tag(each.triggers.join(", "), "warm"),
    why(each.decision),
  ),
];

/** Links that choose one value of a room's parameter. */
export function tabs(label, choices, current, href) {
  const tab = ([value, text]) =>
    h(
      "a",
      { id: `tab-${value}`, href: href(value), "aria-current": value === current && "true" },
      text,
    );
  return h("nav.tabs", { "aria-label": label }, choices.map(tab));
}

export function table(label, columns, body) {
  const row = ([name, ...cells]) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      cells.map((cell) => h("td", cell)),
    );
  const head = h(
    "thead",
    h(
      "tr",
      columns.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  const region = {
    id: `table-${label}`.replaceAll(" ", "-"),
    tabindex: 0,
    role: "region",
    "aria-label": label,
  };
  return h(".scroll", region, h("table", head, h("tbody", body.map(row))));
}

/** `action` may return a confirmation to show. */
export function button(text, action, options = {}) {
  async function onclick() {
    const said = await action().catch(explain);
    if (typeof said === "string") toast(said);
    refresh();
  }
  return h("button", { type: "button", onclick, ...options }, text);
}

/** A refusal is shown beside the form, and leaves what was typed, as does a result of false. */
export function form(fields, verb, action) {
  const problem = h("p.problem", { role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    problem.textContent = "";
    try {
      const said = await action(Object.fromEntries(new FormData(element)));
      if (said !== false) element.reset();
      if (typeof said === "string") toast(said);
      refresh();
    } catch (error) {
      problem.textContent = explain(error);
    }
    element.ariaBusy = null;
  }
  const element = h("form", { onsubmit }, fields, h("button.primary", verb), problem);
  return element;
}

/** Opens a form in a dialog, out of reach of the room's live updates. */
export function ask({ title, body, verb, action }) {
  const confirm = form(body(), verb, (values) =>
    action(values).then((said) => (dialog.close(), said)),
  );
  // With nothing to type, a held Enter key would otherwise confirm what cannot be undone.
  const autofocus = !confirm.querySelector("input");
  const back = h("button", { type: "button", autofocus, onclick: () => dialog.close() }, "Back");
  confirm.lastChild.before(back);
  const opener = document.activeElement.id;
  function onclose() {
    dialog.remove();
    document.getElementById(opener)?.focus(); // it may have been redrawn meanwhile
  }
  const dialog = h("dialog", { "aria-label": title, onclose }, h("h2.text", title), confirm);
  document.body.append(dialog);
  dialog.showModal();
}

export const asking = (text, question, options = {}) =>
  h("button", { type: "button", onclick: () => ask(question), ...options }, text);

export function snoozing(id, action) {
  const body = () => field("Until", input("when", { value: "in 1 hour" }));
  const snooze = async (values) => `Snoozed until ${when((await action(values)).next)}.`;
  return asking("Snooze", { title: "Snooze", body, verb: "Snooze", action: snooze }, { id });
}

export const pager = (room, values, older) =>
  (older || values.before) &&
  h(
    "p.pager",
    values.before && h("a", { href: link(room, { ...values, before: null }) }, "← Newest"),
    older && h("a", { href: link(room, { ...values, before: older }) }, "Older →"),
  );
