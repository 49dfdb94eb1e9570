import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, words } from "../format.js";
import {
  asking,
  card,
  field,
  form,
  input,
  link,
  meta,
  pager,
  rows,
  snoozing,
  tabs,
  tag,
  time,
  why,
} from "../widgets.js";

/** For each kind: its name, then each field's label, an example, and any options. */
const KINDS = {
  reminder: [
    "Remind me",
    { text: ["Of what", "to call the bank"], when: ["When", "tomorrow at 9am"] },
  ],
  mention: [
    "Tell me when a log mentions",
    { text: ["Phrase", "timed out"], path: ["Log", "any log", { required: false }] },
  ],
  limit: ["Tell me of a limit", { text: ["Condition", "free disk below 10 GB"] }],
  expectation: [
    "Expect a new file",
    { path: ["Folder", "~/backups"], when: ["By when", "every day at 6am"] },
  ],
  question: ["Find out", { text: ["Question", "When does the lease end?"] }],
  brief: ["Write a brief", { text: ["Topic", "the office move"] }],
  digest: ["Send what was held back", { when: ["When", "every day at 6pm"] }],
};
const TIMED = Object.keys(KINDS).filter((kind) => "when" in KINDS[kind][1]);
const TONES = { done: "good", failed: "bad" };

function goal(each) {
  const route = `goals/${each.id}`;
  const cancel = {
    title: "Cancel this goal?",
    body: () => h("p.text", capital(each.title)),
    verb: "Cancel the goal",
    action: () => send("DELETE", route).then(() => "Cancelled."),
  };
  const change = {
    title: "Change the time",
    body: () => [
      h("p.text", capital(each.title)),
      field("New time", input("when", { placeholder: "tomorrow at 9am" })),
    ],
    verb: "Change",
    action: (values) => send("PATCH", route, values).then(({ title }) => `I will ${title}.`),
  };
  const fact = (name, value) => value && [h("dt", name), h("dd", value)];
  return [
    h("p.text.headline", capital(each.title)),
    h(
      "dl.facts",
      fact("Done when", each.done_when),
      fact("Next", each.next && time(each.next)),
      fact(
        "Steps left",
        each.plan.length > 0 &&
          h(
            "ol.plan",
            each.plan.map((step) => h("li", words(step))),
          ),
      ),
      fact("Progress", each.history.length > 0 && each.history.map((line) => h("p", line))),
      fact("Evidence", each.evidence && why(each.evidence, "The decision that reported it")),
    ),
    h(
      ".actions",
      meta(
        each.is_missed ? tag("missed", "bad") : tag(each.state, TONES[each.state]),
        `${each.kind} ${each.id}`,
        each.is_own && "Orrin's own",
      ),
      each.state === "open" && [
        TIMED.includes(each.kind) && asking("Change time", change, { id: `change-${each.id}` }),
        snoozing(`snooze-${each.id}`, (values) => send("POST", `${route}/snooze`, values)),
        asking("Cancel", cancel, { id: `cancel-${each.id}` }),
      ],
    ),
  ];
}

function newGoal() {
  const fields = h(".fields");
  const options = Object.entries(KINDS).map(([value, [name]]) => h("option", { value }, name));
  const kind = h("select", { onchange: showFields }, options);
  function showFields() {
    const asked = Object.entries(KINDS[kind.value][1]);
    fill(
      fields,
      asked.map(([name, [label, placeholder, options]]) =>
        field(label, input(name, { placeholder, ...options })),
      ),
    );
  }
  async function add({ when, ...rest }) {
    const added = await send("POST", "goals", {
      ...rest,
      kind: kind.value,
      when: when ? [when] : [],
    });
    return `Added: ${added.title}`;
  }
  showFields();
  return card(
    "New goal",
    "Or just say it in the conversation.",
    field("Kind", kind),
    form(fields, "Add goal", add),
  );
}

export function open({ closed = "", before }) {
  const [list, more] = [h("ol.rows"), h("div")];
  const goals = card("Your goals", "", list, more);
  const states = [
    ["", "Open"],
    ["true", "Closed"],
  ];
  goals.firstChild.append(
    tabs("State", states, closed, (value) => link("goals", { closed: value })),
  );
  return {
    title: "Goals",
    lede: "A goal closes only when the test that was set with it holds.",
    view: [h(".columns.wide-left", goals, newGoal())],
    load: () => get("archive/goals", { closed, before }),
    draw(page) {
      fill(list, rows(page.goals, goal, closed ? "No goal has closed yet." : "No open goals."));
      fill(more, pager("goals", { closed, before }, page.older));
    },
  };
}
