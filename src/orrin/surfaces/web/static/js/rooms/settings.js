import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, count, words } from "../format.js";
import { asking, button, card, field, form, input, meta, rows, tag } from "../widgets.js";
import { llmPanel } from "./llm.js";

function watch({ path, files, trouble }) {
  const confirm = {
    title: "Stop watching?",
    body: () => [
      h("p.text", path),
      h("p.hint", "What was read from its documents is dropped. The files are not changed."),
    ],
    verb: "Stop watching",
    action: () => send("POST", "unwatch", { path }).then(() => "No longer watched."),
  };
  return [
    h("p.text", h("code", path)),
    trouble.map((line) => h("p.problem", line)),
    h(".actions", meta(count(files, "file")), asking("Stop watching", confirm)),
  ];
}

function channel({ name, host, is_two_way, is_unpaired, waiting, trouble }) {
  const confirm = {
    title: `Remove ${name}?`,
    body: () => h("p.hint", "It gets no more notices, and its address is not kept."),
    verb: "Remove",
    action: () => send("POST", "channels/remove", { name }).then(() => "Removed."),
  };
  return h(
    ".actions",
    meta(
      h("strong", name),
      host,
      is_two_way && (is_unpaired ? "not paired yet" : "two-way"),
      waiting > 0 && `${waiting} waiting`,
      trouble && tag(trouble, "bad"),
    ),
    button("Test", () => send("POST", "channels/test", { name }).then(() => "Sent."), {
      id: `test-${name}`,
    }),
    asking("Remove", confirm, { id: `remove-${name}` }),
  );
}

const save = (name, value) => send("PUT", `settings/${name}`, { value });

const standing = ({ overridden_by, needs_restart }) => [
  overridden_by && tag(`set by ${overridden_by}`),
  needs_restart && tag("after a restart", "warm"),
];

function flag(each) {
  const name = capital(words(each.name)).replace("Llm", "LLM");
  const toggle = button("", () => save(each.name, !each.value), {
    id: `flag-${each.name}`,
    role: "switch",
    "aria-checked": String(each.value),
    "aria-label": name,
    disabled: Boolean(each.overridden_by),
  });
  return h(
    ".actions.unbroken",
    h("div", h("p.tags", h("strong", name), standing(each)), h("p.hint", each.description)),
    toggle,
  );
}

function zone(each, running) {
  const box = input("value", {
    id: "zone",
    value: each.value,
    list: "zones",
    required: false,
    placeholder: "The system's",
  });
  return [
    !each.overridden_by &&
      form(field("Time zone", box), "Save zone", ({ value }) => save(each.name, value)),
    h("p.tags", h("span.hint", `Orrin is running in ${running}.`), standing(each)),
  ];
}

function quietHours(span) {
  const box = input("span", {
    id: "quiet-hours",
    value: span,
    required: false,
    placeholder: "22:00-07:00",
  });
  const set = (values) => send("PUT", "channels/quiet-hours", values).then(() => "Saved.");
  return form(field("Quiet hours", box), "Save hours", set);
}

const restart = (isDemo) =>
  h(
    "section.card.accent",
    h(
      ".actions",
      h(
        "p",
        isDemo
          ? "Saved, but it takes a restart, and the demo cannot restart."
          : "Saved. It takes effect when Orrin restarts.",
      ),
      !isDemo &&
        button("Restart now", () => send("POST", "restart").then(() => "Restarting…"), {
          class: "primary",
        }),
    ),
  );

const fault = (each) => [h("p.text", each.error), meta(each.where, count(each.count, "time"))];
const skipped = (each) => [h("p.text", h("code", each.path)), meta(each.reason)];

export function open() {
  const [pending, quiet, zones] = [h(".stacked.pinned"), h("div"), h(".fields")];
  const [watches, channels, flags, troubles] = Array.from({ length: 4 }, () => h("ol.rows"));
  const addWatch = (values) => send("POST", "watch", values).then((path) => `Watching ${path}`);
  const path = field("Folder or file", input("path", { placeholder: "~/Documents/notes" }));
  const url = field("Apprise URL, or “desktop”", input("url", { placeholder: "ntfy://topic" }));
  const llm = llmPanel();
  const known = Intl.supportedValuesOf("timeZone").map((value) => h("option", { value }));
  return {
    title: "Settings",
    lede: "What Orrin watches, where it reaches you, and which mechanisms are on.",
    view: [
      pending,
      h(
        ".columns",
        h(
          ".stacked",
          card("Watched paths", "", watches, form(path, "Watch", addWatch)),
          card(
            "Channels",
            "Notices always show here and in the terminal.",
            channels,
            form(url, "Add channel", (values) => send("POST", "channels", values)),
          ),
          card(
            "Time",
            "In quiet hours, channels send only reminders and safety alerts.",
            quiet,
            zones,
            h("datalist", { id: "zones" }, known),
          ),
          llm.view,
        ),
        h(
          ".stacked",
          card("Flags", "Saved in config.toml.", flags),
          card("Faults and skipped files", "", troubles),
        ),
      ),
    ],
    load: () => Promise.all([get("status"), get("channels"), get("settings"), get("llm")]),
    draw([status, delivery, settings, model], overview) {
      llm.draw(model, status.watches);
      fill(pending, settings.some((each) => each.needs_restart) && restart(overview.demo));
      fill(watches, rows(status.watches, watch, "Only this machine is watched."));
      fill(channels, rows(delivery.channels, channel, "No channels."));
      fill(quiet, quietHours(delivery.quiet_hours));
      fill(
        zones,
        zone(
          settings.find((each) => each.name === "time_zone"),
          overview.zone,
        ),
      );
      fill(
        flags,
        rows(
          settings.filter((each) => typeof each.value === "boolean"),
          flag,
        ),
      );
      fill(
        troubles,
        rows(
          [...status.faults.map(fault), ...status.skipped.map(skipped)],
          (drawn) => drawn,
          "None.",
        ),
      );
    },
  };
}
