// The LLM's cards in Settings.

import { explain, get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, count, number } from "../format.js";
import { asking, button, card, field, folded, form, input } from "../widgets.js";
import { meta, rows, tag, time, toast, why } from "../widgets.js";

const PROVIDERS = {
  openai: "OpenAI",
  anthropic: "Anthropic",
  gemini: "Gemini",
  compatible: "Compatible or local",
};
const MOST_SENT = 20;

function choosing({ provider, model, base_url }) {
  function body() {
    const options = Object.entries(PROVIDERS).map(([value, name]) =>
      h("option", { value, selected: value === provider }, name),
    );
    const boxes = [
      input("model", { value: model, required: false, placeholder: "The provider's default" }),
      input("base_url", { value: base_url, required: false, placeholder: "The provider's own" }),
    ];
    // An address that was meant for one provider must not get another's key.
    const onchange = () => boxes.forEach((box) => (box.value = ""));
    return h(
      ".fields",
      field("Provider", h("select", { name: "provider", onchange }, options)),
      field("Model", boxes[0]),
      field("Base URL, such as http://localhost:11434/v1", boxes[1]),
      h(
        "p.hint",
        "It may be sent your questions and requests, the memories recalled for them, the material ",
        "of briefs, and the log lines of incidents. Nothing is sent from a local-only path.",
      ),
    );
  }
  const action = (values) => send("PUT", "llm/provider", values).then(() => "Saved.");
  const dialog = { title: "Choose a provider", body, verb: "Use it", action };
  return asking(provider ? "Change" : "Choose a provider", dialog, { id: "llm-choose" });
}

const pasting = ({ address }) =>
  asking(
    "Paste a key",
    {
      title: "Paste a key",
      body: () => [
        h("p.hint", `It is kept in this machine's keychain, and sent only to ${address}.`),
        field("Key", input("key", { type: "password" })),
      ],
      verb: "Keep",
      action: (values) => send("PUT", "llm/key", values).then(() => "Kept in the keychain."),
    },
    { id: "llm-key" },
  );

function testing() {
  toast("Testing…");
  return send("POST", "llm/test");
}

function standing(report) {
  const { provider, model, address, key, problem, last_failure, pauses } = report;
  if (!provider) return h(".actions", h("p.hint", "None is used."), choosing(report));
  const pause = (each) => h("p.problem", `Paused for ${each.caller} until `, time(each.until));
  return [
    h("p.text", h("strong", PROVIDERS[provider]), `, ${model}`),
    meta(address, key ? `key from ${key}` : "no key"),
    problem && h("p.problem", capital(problem)),
    last_failure && h("p.problem", `The last call failed: ${last_failure}`),
    pauses.map(pause),
    h(
      "p.tags",
      button("Test connection", testing, { id: "llm-test" }),
      pasting(report),
      key === "the keychain" && button("Remove key", () => send("DELETE", "llm/key")),
      choosing(report),
      button("Turn off", () => send("DELETE", "llm/provider")),
    ),
  ];
}

function budget(tokens) {
  const options = { type: "number", min: 0, required: false, placeholder: "No cap" };
  const box = input("tokens", { id: "llm-budget", value: tokens, ...options });
  const set = (values) =>
    send("PUT", "llm/budget", { tokens: values.tokens ? Number(values.tokens) : null });
  return form(field("Tokens a day", box), "Save budget", (v) => set(v).then(() => "Saved."));
}

function localOnly(path, isMarked) {
  const route = isMarked ? "llm/local-only/remove" : "llm/local-only";
  const toggle = button("", () => send("POST", route, { path }), {
    id: `local-only-${encodeURIComponent(path)}`,
    role: "switch",
    "aria-checked": String(isMarked),
    "aria-label": `Local-only: ${path}`,
  });
  return h(".actions.unbroken", h("p.text", h("code", path)), toggle);
}

function call({ decision, usage, ...each }) {
  const rate = (text, useful) =>
    button(text, () => send("PUT", "llm/rating", { decision, useful }).then(() => "Rated."));
  const part = (title, text) => text && [h("p.hint", title), folded(text)];
  const tokens = `${usage.estimated ? "about " : ""}${count(usage.input + usage.output, "token")}`;
  return [
    meta(time(each.time), tag(each.caller), `${each.model} at ${each.address}`, tokens),
    part("Instructions", each.instructions),
    part("Text", each.text),
    part("The LLM's reply", each.reply),
    each.problem && h("p.problem", each.problem),
    decision && h("p.tags", rate("Useful", true), rate("Not useful", false), why(decision)),
  ];
}

export function llmPanel() {
  const [state, cap, today] = [h(".fields"), h("div"), h("p.hint")];
  const [paths, calls] = [h("ol.rows"), h("ol.rows")];
  // The calls can be long, so they are fetched only while they are on show, and have changed.
  const sent = h("details", { ontoggle: () => showSent() }, h("summary", "What was sent"), calls);
  let version;
  async function showSent() {
    if (!sent.open) return;
    const latest = await get("llm/sent", { limit: MOST_SENT }).catch((e) => toast(explain(e)));
    if (latest) fill(calls, rows(latest, call, "Nothing in the last 30 days."));
  }
  return {
    view: [
      card(
        "LLM",
        "Optional. It composes answers, proposes goals and writes summaries.",
        h(".fields", state, cap, today, sent),
      ),
      card("Local-only paths", "Nothing from these is ever sent to an LLM.", paths),
    ],
    draw(report, watches) {
      const marked = report.local_only;
      const listed = [...new Set([...watches.map((each) => each.path), ...marked])].sort();
      fill(state, standing(report));
      fill(cap, budget(report.budget));
      today.textContent = `${number(report.spent_today)} spent today.`;
      fill(
        paths,
        rows(listed, (path) => localOnly(path, marked.includes(path)), "No path is watched."),
      );
      if (version !== (version = `${report.calls} ${report.spent_today}`)) showSent();
    },
  };
}
