import { get, Refusal, send } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, count, signed } from "../format.js";
import { proposal } from "../moves.js";
import {
  ask,
  asking,
  button,
  card,
  code,
  field,
  form,
  input,
  meta,
  rows,
  tag,
  time,
} from "../widgets.js";

const TONES = { active: "good", demoted: "warm", retired: "bad" };
const MOST_EXAMPLES = 20;

const route = (name) => `skills/${encodeURIComponent(name)}`;
const fact = (name, value) => value && [h("dt", name), h("dd", value)];
const isRunning = (skill) => ["active", "demoted"].includes(skill.state) && !skill.is_changed;

const standing = (skill) =>
  meta(
    tag(skill.state, TONES[skill.state]),
    skill.is_changed && tag("changed on disk", "bad"),
    skill.reason && capital(skill.reason),
    `version ${skill.version}`,
    skill.author,
    count(skill.runs, "run"),
  );

/** A list that may scroll, and so must be reachable by keyboard. */
const pairs = (label, items) =>
  h(
    "ol.pairs",
    { tabindex: 0, "aria-label": label },
    items.map(([before, after, ...notes]) =>
      h("li.text", h("span.before", `${before} → `), after, " ", notes),
    ),
  );

function controls(skill) {
  const act = (verb, said) => () => send("POST", `${route(skill.name)}/${verb}`).then(() => said);
  const options = (verb) => ({ id: `${verb}-${skill.name}` });
  return [
    (skill.state !== "active" || skill.is_changed) &&
      button("Approve", act("approve", "Checked again, and active."), options("approve")),
    isRunning(skill) && button("Disable", act("disable", "Disabled."), options("disable")),
  ];
}

async function learn(name, examples, columns = []) {
  const { skill } = await send("POST", `${route(name)}/learn`, { examples, columns });
  location.hash = `#/${route(skill.name)}`;
  return `Learned ${skill.name}, version ${skill.version}.`;
}

async function exists(name) {
  try {
    return Boolean(await get(route(name)));
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return false;
    throw error;
  }
}

function teaching() {
  const example = (number, required = true) =>
    h(
      ".example",
      field(`Input ${number}`, input(`input${number}`, { required })),
      field(`Output ${number}`, input(`output${number}`, { required })),
    );
  const examples = h(
    ".fields",
    [1, 2, 3].map((number) => example(number)),
  );
  function onclick() {
    examples.append(example(examples.children.length + 1, false));
    examples.lastChild.querySelector("input").focus();
  }
  async function teach(values) {
    const given = [...examples.children]
      .map((_, place) => [[values[`input${place + 1}`]], values[`output${place + 1}`]])
      .filter(([[before], after]) => before || after);
    const action = () => learn(values.name, given);
    if (!(await exists(values.name))) return action();
    const body = () => h("p", "What you teach now is used instead. The old version is kept.");
    ask({ title: `Replace ${values.name}?`, body, verb: "Replace the skill", action });
    return false;
  }
  const name = input("name", { placeholder: "initials", pattern: "[^\\s\\/.]+" });
  const another = h(".actions", h("button", { type: "button", onclick }, "Another example"));
  return card(
    "Teach a skill",
    "Three examples are often enough. For several inputs, use orrin skills learn.",
    form(h(".fields", field("Name", name), examples, another), "Learn", teach),
  );
}

const inputFields = ({ inputs, columns }) =>
  Array.from({ length: inputs }, (_, place) =>
    field(columns[place] || `Input ${place + 1}`, input(`input${place}`, { required: false })),
  );

/** An example for inputs that have one already takes its place. */
const addingExample = (version) => ({
  title: "Add an example",
  body: () =>
    h(
      ".fields",
      inputFields(version),
      field("Output", input("output", { required: false })),
      h("p.hint", "A new version is written from all the examples. This one is kept."),
    ),
  verb: "Learn again",
  action({ output, ...given }) {
    const inputs = Object.values(given);
    const others = version.examples.filter(([old]) => old.some((each, n) => each !== inputs[n]));
    return learn(version.name, [...others, [inputs, output]], version.columns);
  },
});

function overview() {
  const [list, offers] = [h("ol.rows"), h("ol.rows")];
  const changes = card("File changes", "Nothing moves until you approve it.", offers);
  const entry = (skill) => [
    h("p.text.headline", h("a", { href: `#/${route(skill.name)}` }, skill.name)),
    skill.description && h("p.text.clamped", skill.description),
    h(".actions", standing(skill), controls(skill)),
  ];
  changes.hidden = true;
  return {
    title: "Skills",
    lede: "Small programs that Orrin wrote or was given. They run only in the sandbox.",
    view: [changes, h(".columns.wide-left", card("All skills", "", list), teaching())],
    load: () => Promise.all([get("skills"), get("proposals")]),
    draw([skills, proposals]) {
      changes.hidden = !proposals.length;
      fill(offers, rows(proposals, proposal, ""));
      fill(list, rows(skills, entry, "None yet. Teach one, or let Orrin find a use for one."));
    },
  };
}

function versionEntry(skill, shown, each) {
  const href = (values) => `#/${route(skill.name)}?${new URLSearchParams(values)}`;
  const isInUse = each.number === skill.version;
  async function rollBack() {
    await send("POST", `${route(skill.name)}/rollback`, { version: each.number });
    location.hash = `#/${route(skill.name)}`;
    return `Rolled back to version ${each.number}.`;
  }
  const title = `Version ${each.number}`;
  return [
    h(
      "p.headline",
      each === shown ? title : h("a", { href: href({ version: each.number }) }, title),
    ),
    h(
      ".actions",
      meta(
        isInUse && tag("in use", "good"),
        time(each.time),
        each.author,
        `reward ${signed(each.reward)}`,
        !isInUse && h("a", { href: href({ against: each.number }) }, "Compare"),
      ),
      (!isInUse || skill.is_changed) && button("Roll back", rollBack, { id: `use-${each.number}` }),
    ),
  ];
}

function versionDetails(version) {
  const { examples, unseen, layers } = version.check;
  const kept = version.examples.slice(0, MOST_EXAMPLES);
  const question = (each) => h("p", `${each.inputs.join(" | ")}: ${each.outputs.join(" or ")}?`);
  return [
    h("h3", `Version ${version.number}`),
    code(
      "Source",
      version.source
        .trimEnd()
        .split("\n")
        .map((line) => h("span", line)),
    ),
    h(
      "dl.facts",
      fact("Review", capital(version.review.reasons.join("; "))),
      fact(
        "Check",
        `Passed ${count(examples, "example")}, ${unseen} unseen, in ${layers.join(" inside ")}`,
      ),
      fact("Origin", version.origin),
      fact("File", version.file),
      fact("SHA-256", h("code", version.hash)),
      fact("Unsure of", version.questions.length > 0 && version.questions.map(question)),
      fact(
        "Examples",
        pairs(
          "Examples",
          kept.map(([inputs, output]) => [inputs.join(" | "), output || tag("nothing")]),
        ),
      ),
    ),
  ];
}

function difference(lines) {
  const kinds = { "+": "ins", "-": "del" };
  const changes = lines.map((line) => h(kinds[line[0]] ?? "span", line));
  return [h("h3", "Changes"), code("Changes", lines.length ? changes : "The source is the same.")];
}

function trial(name) {
  const [fields, answer] = [h(".fields"), h("p.text", { "aria-live": "polite" })];
  async function run(values) {
    const inputs = Object.values(values);
    const [{ output, error }] = await send("POST", `${route(name)}/run`, { rows: [inputs] });
    answer.textContent = `${inputs.join(" | ")} → ${error ? `failed: ${error}` : output || "nothing"}`;
  }
  return {
    view: card("Try it", "", form(fields, "Run", run), answer),
    fit: (version) => fill(fields, inputFields(version)),
  };
}

function details(name, { version, against }) {
  const [body, history, trying] = [h(".stacked"), h("ol.rows"), trial(name)];
  const remove = {
    title: `Remove ${name}?`,
    body: () => h("p", "Every version and its examples are deleted."),
    verb: "Remove the skill",
    action: () =>
      send("DELETE", route(name)).then(() => ((location.hash = "#/skills"), "Removed.")),
  };
  const side = h(".stacked", trying.view, card("Versions", "", history));
  return {
    title: "Skills",
    lede: h("a", { href: "#/skills" }, "← All skills"),
    view: [h(".columns.wide-left", card(name, "", body), side)],
    async load() {
      const report = await get(route(name));
      const old = against ? Number(against) : null;
      const wanted = against || report.skill.is_changed;
      return {
        ...report,
        changes: wanted && (await send("POST", `${route(name)}/compare`, { old })),
      };
    },
    draw({ skill, versions, changes }) {
      const numbered = (number) => versions.find((each) => each.number === Number(number));
      const shown = numbered(version) ?? numbered(skill.version);
      trying.fit(numbered(skill.version));
      fill(
        body,
        skill.description && h("p.text", skill.description),
        h(
          ".actions",
          standing(skill),
          !skill.is_own &&
            asking("Add an example", addingExample(numbered(skill.version)), { id: "add-example" }),
          controls(skill),
          asking("Remove", remove, { id: "remove" }),
        ),
        changes && difference(changes),
        versionDetails(shown),
      );
      fill(
        history,
        rows(versions, (each) => versionEntry(skill, shown, each)),
      );
    },
  };
}

export const open = ({ id, ...chosen }) =>
  id ? details(decodeURIComponent(id), chosen) : overview();
