// The declared actions, and their runs.

import { get, send } from "./api.js";
import { fill, h } from "./dom.js";
import { count } from "./format.js";
import { actionRoute, ending, incidentLink, running } from "./health.js";
import {
  asking,
  button,
  card,
  code,
  field,
  input,
  meta,
  rows,
  tag,
  tick,
  time,
} from "./widgets.js";

const MOST_RUNS = 20;

const commandLine = (command) =>
  h(
    "p.text",
    h("code", command.map((each) => (/^\S+$/.test(each) ? each : `“${each}”`)).join(" ")),
  );

export const output = ({ id, output: text }) =>
  text && h("details", h("summary", "Its output"), code(`Output of run ${id}`, h("span", text)));

export function actionEntry({ name, command, target, is_auto, is_approved, tried, helped }) {
  const run = {
    title: `Run ${name} now?`,
    body: () => commandLine(command),
    verb: "Run it",
    action: running(name, "run"),
  };
  const remove = {
    title: `Remove ${name}?`,
    body: () => commandLine(command),
    verb: "Remove the action",
    action: () => send("DELETE", actionRoute(name)).then(() => "Removed."),
  };
  return [
    h("p.headline", name),
    commandLine(command),
    h(
      ".actions",
      meta(
        !is_approved && tag("off: from a backup", "warm"),
        is_auto && tag("runs by itself"),
        target && `for ${target}`,
        tried > 0 && `helped ${helped} of ${count(tried, "time")}`,
      ),
      is_approved
        ? asking("Run", run, { id: `run-${name}` })
        : button("Turn on", running(name, "approve"), { id: `run-${name}` }),
      asking("Remove", remove, { id: `remove-${name}` }),
    ),
  ];
}

const declaring = {
  title: "Declare an action",
  verb: "Declare",
  body: () =>
    h(
      ".fields",
      field("Name", input("name", { placeholder: "restart-web" })),
      field(
        "The program, then each argument on a line of its own",
        h("textarea", { name: "command", required: true, rows: 4, spellcheck: "false" }),
      ),
      field("For the check or log", input("target", { required: false })),
      field("In the folder", input("folder", { required: false, placeholder: "your home" })),
      field("Time limit", input("within", { required: false, placeholder: "1 minute" })),
      tick("Run it without asking", { name: "is_auto" }),
    ),
  async action({ command, is_auto, ...rest }) {
    const parts = command.split("\n").map((each) => each.trim());
    await send("POST", "actions", { ...rest, command: parts.filter(Boolean), is_auto: !!is_auto });
    return "Declared.";
  },
};

const runEntry = (each) => [
  h("p.text", `${each.action}: ${ending(each)}`),
  meta(
    time(each.time),
    each.verdict,
    each.incident && incidentLink(each.incident, `incident ${each.incident}`),
  ),
  output(each),
];

export function actionsCard() {
  const [list, runs] = [h("ol.rows"), h("ol.rows")];
  const view = card("Actions", "", list, h("details", h("summary", "Latest runs"), runs));
  view.firstChild.append(asking("Declare", declaring, { id: "declare" }));
  return {
    view,
    load: () => Promise.all([get("actions"), get("action-runs")]),
    draw([actions, latest]) {
      fill(
        list,
        rows(actions, actionEntry, "None. Declare a command, and it is offered as a remedy."),
      );
      fill(runs, rows(latest.slice(-MOST_RUNS).toReversed(), runEntry, "None yet."));
    },
  };
}
