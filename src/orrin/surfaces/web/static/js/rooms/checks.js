import { get, send } from "../api.js";
import { discovery } from "../discovery.js";
import { fill, h } from "../dom.js";
import { capital, clock, count, duration, uptime } from "../format.js";
import { triesFigure } from "../health.js";
import { figure, plot } from "../plots.js";
import {
  asking,
  button,
  card,
  empty,
  field,
  form,
  input,
  link,
  meta,
  rows,
  stat,
  tag,
  tick,
  time,
} from "../widgets.js";

const [PAGE, MOST, STRIP] = [50, 1000, 40];
const HOUR = 3600;
const TONES = { up: "good", down: "bad", paused: "warm" };
const KINDS = {
  "": "As the target suggests",
  http: "Web address",
  port: "Port",
  process: "Process",
  unit: "Systemd unit",
  metrics: "Prometheus metrics",
  fresh: "Backup",
  job: "Job",
  rate: "Rate in the logs",
};

const optional = (label, name, value, placeholder) =>
  field(label, input(name, { required: false, value: value || null, placeholder }));

const settings = ({ kind = "http", ...order }) => [
  kind !== "rate" && [
    optional("Every", "every", order.every, "30 seconds"),
    optional("Time allowed, or a backup's greatest age", "within", order.within, "10 seconds"),
  ],
  kind === "http" && [
    optional("Expected status", "status", order.status, "any under 400"),
    optional("Expected text", "text", order.text),
  ],
  ["http", "metrics"].includes(kind) &&
    tick("Accept any certificate", { name: "any_certificate", checked: order.any_certificate }),
];

const verdict = ({ name, state, detail }) => `${name} is ${state}: ${detail}`;

const place = ({ kind, status, any_certificate, ...rest }) =>
  send("POST", "checks", {
    ...rest,
    kind: kind || null,
    status: status || 0,
    any_certificate: Boolean(any_certificate),
  }).then(verdict);

function newCheck() {
  const kinds = Object.entries(KINDS).map(([value, name]) => h("option", { value }, name));
  const fields = h(
    ".fields",
    field("What to check", input("target", { placeholder: "https://example.org" })),
    optional("Name", "name"),
    h(
      "details",
      h("summary", "More settings"),
      h(".fields", field("Kind", h("select", { name: "kind" }, kinds)), settings({})),
    ),
  );
  const hint =
    "An address, a port, a process, a unit, a backup's path or “over 5 errors a minute”.";
  return card("New check", hint, form(fields, "Add check", place));
}

function controls({ check, order }, afterRemoval = () => {}) {
  const key = { check: String(check.id) };
  const paused = check.state !== "paused";
  const options = (verb) => ({ id: `${verb}-${check.id}` });
  const edit = {
    title: `Edit ${check.name}`,
    body: () => h(".fields", settings(order)),
    verb: "Save",
    action: (values) =>
      place({ target: order.target, name: order.name, kind: order.kind, ...values }),
  };
  const remove = {
    title: `Remove ${check.name}?`,
    body: () => h("p", "Its history is deleted too."),
    verb: "Remove the check",
    action: () => send("POST", "checks/remove", key).then(() => (afterRemoval(), "Removed.")),
  };
  const tryNow = () => send("POST", "checks/try", key).then(([tried]) => verdict(tried));
  const pause = () => send("POST", "checks/pause", { ...key, paused });
  return [
    paused && check.kind !== "job" && button("Try now", tryNow, options("try")),
    button(paused ? "Pause" : "Resume", pause, options("pause")),
    check.kind !== "rate" && asking("Edit", edit, options("edit")),
    asking("Remove", remove, options("remove")),
  ];
}

function strip(tries) {
  const shown = tries.slice(-STRIP);
  const passed = shown.filter((each) => each.is_up).length;
  const mark = ({ time: at, is_up, seconds }) => {
    const took = seconds === null ? "" : `, in ${duration(seconds)}`;
    return h(is_up ? "span.up" : "span.down", {
      title: `${clock(at)}: ${is_up ? "up" : "down"}${took}`,
    });
  };
  const label = `${passed} of the last ${count(shown.length, "try", "tries")} passed`;
  const unfilled = Array.from({ length: STRIP - shown.length }, () => h("span"));
  return h(".strip", { role: "img", "aria-label": label }, unfilled, shown.map(mark));
}

/** It names every setting, so that a row is redrawn, with its Edit form, when one changes. */
const about = ({ check, order }) =>
  meta(
    check.target !== check.name && check.target,
    order.every && `every ${order.every}`,
    order.within && `within ${order.within}`,
    order.status > 0 && `status ${order.status}`,
    order.text && `with “${order.text}”`,
    order.any_certificate && "any certificate",
  );

const state = ({ state: name, since, detail }) =>
  h(
    "p.tags",
    tag(name, TONES[name]),
    h("span.text", capital(detail)),
    meta(["since ", time(since)]),
  );

function entry(row) {
  const { check } = row;
  return [
    h(
      ".actions",
      h("p.text.headline", h("a", { href: `#/checks/${check.id}` }, check.name)),
      meta(
        check.seconds !== null && duration(check.seconds),
        row.uptime !== null && `${uptime(row.uptime)} up in 24 h`,
      ),
    ),
    strip(row.tries),
    state(check),
    h(".actions", about(row), h(".tags", controls(row))),
  ];
}

function overview(most) {
  const [list, more, totals, found] = [h("ol.rows"), h("div"), h("p.hint"), discovery()];
  const all = card("All checks", "", list, more);
  const search = button("Look for things to check", async () => {
    found.reveal();
    search.hidden = true;
    found.view.querySelector("ol").focus();
  });
  all.firstChild.append(totals);
  return {
    title: "Checks",
    lede: "Orrin looks for itself, since a dead server writes no log.",
    isPolled: true,
    view: [h(".columns.wide-left", all, h(".stacked", newCheck(), search, found.view))],
    load: () => get("uptime", { most }),
    draw({ rows: checks, states }) {
      const counts = Object.entries(states).map(([name, n]) => `${n} ${name}`);
      totals.textContent = counts.join(", ");
      fill(list, rows(checks, entry, "No checks yet."));
      const rest = h("a", { href: link("checks", { most: MOST }) }, "Show all");
      fill(more, checks.length >= most && h("p.pager", rest));
    },
  };
}

function byHour(id, name, hours, values, look) {
  const times = hours.map((each) => each.start);
  const { format, shape, max } = look;
  const spec = { times, format, max, min: 0, gap: 1.5 * HOUR, label: `${name}, by the hour` };
  const span = {
    start: Math.min(times[0], times.at(-1) - 24 * HOUR) - HOUR,
    end: times.at(-1) + HOUR,
  };
  const drawn = plot(id, { ...spec, ...span, lines: [{ name, values, shape }] });
  return figure(`${name}, by the hour`, "", drawn);
}

function pinging({ name }) {
  const address = h("p.text", { "aria-live": "polite" });
  const renew = {
    title: "Make a new address?",
    body: () => h("p", "Any earlier address of this job stops working."),
    verb: "Make it",
    async action() {
      address.replaceChildren(h("code", await send("POST", "checks/ping-address", { job: name })));
    },
  };
  return h(
    ".stacked",
    h(".actions", asking("Address for a script", renew, { id: "ping" })),
    address,
  );
}

function details(id) {
  const leave = () => (location.hash = link("checks"));
  const [head, charts] = [h("section.card"), h(".stacked")];
  return {
    title: "Checks",
    lede: h("a", { href: link("checks") }, "← All checks"),
    isPolled: true,
    view: [head, card("History", "", charts)],
    load: () => get(`uptime/${encodeURIComponent(id)}`),
    draw({ row, hours, uptime: month }) {
      const { check, tries } = row;
      const share = (value) => (value === null ? "–" : uptime(value));
      fill(
        head,
        h("h2.text.lead", check.name),
        state(check),
        strip(tries),
        h(
          ".stats",
          stat("Last response", check.seconds === null ? "–" : duration(check.seconds)),
          stat("Up in 24 hours", share(row.uptime)),
          stat("Up in 30 days", share(month)),
        ),
        h(".actions", about(row), h(".tags", controls(row, leave))),
        check.kind === "job" && pinging(check),
      );
      const [ups, paces] = ["uptime", "seconds"].map((name) => hours.map((each) => each[name]));
      fill(
        charts,
        tries.length ? triesFigure("Latest tries", tries) : empty("It has not been tried yet."),
        hours.length > 1 && [
          byHour("uptime", "Uptime", hours, ups, { format: uptime, max: 1 }),
          paces.some(Boolean) &&
            byHour("pace", "Response time", hours, paces, { format: duration }),
        ],
      );
    },
  };
}

export const open = ({ id, most = PAGE }) => (id ? details(id) : overview(most));
