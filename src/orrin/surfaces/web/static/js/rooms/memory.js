import { get, send } from "../api.js";
import { bar } from "../charts.js";
import { fill, h } from "../dom.js";
import { count, source } from "../format.js";
import {
  asking,
  card,
  folded,
  input,
  link,
  meta,
  pager,
  refresh,
  rows,
  tabs,
  tag,
  time,
  why,
} from "../widgets.js";

const KINDS = [
  ["", "All"],
  ["told", "Told"],
  ["passage", "Read"],
  ["observation", "Observed"],
];
const FULL_STRENGTH = 3;
const FOUND = 30;

/** Where some of its sentences hold the words that were searched for, only those are forgotten. */
function memory(each, words, matching) {
  const part = matching.find(({ id }) => id === each.id);
  const confirm = {
    title: "Forget this for good?",
    body: () => [
      h("p.text", (part ?? each).text),
      h(
        "p.hint",
        "It is erased from the store and from every record that quotes it. Your files are not changed.",
      ),
    ],
    verb: "Forget",
    action: () =>
      send("POST", "forget", { what: [each.id], words: part ? words : "" }).then(
        () => "Forgotten.",
      ),
  };
  return [
    each.title && h("p.hint", each.title),
    folded(each.text),
    h(
      ".actions",
      meta(
        h("span", { title: each.origin }, `from ${each.speaker ?? source(each)}`),
        time(each.time),
        h(
          "span.measure.small",
          "strength",
          bar(each.strength / FULL_STRENGTH),
          each.strength.toFixed(1),
        ),
        each.repeats > 1 && count(each.repeats, "time"),
        each.replaced && tag("since replaced"),
        each.decision && why(each.decision),
      ),
      asking("Forget", confirm, { id: `forget-${each.id}` }),
    ),
  ];
}

export function open({ kind = "", before }) {
  const [list, more, summary] = [h("ol.rows"), h("div"), h("p.hint")];
  const kinds = tabs("Kind", KINDS, kind, (value) => link("memory", { kind: value }));
  // What is searched for stays out of the address, and so out of the browser's history.
  let query = "";
  const words = input("words", {
    type: "search",
    required: false,
    "aria-label": "Search memories",
    placeholder: "Search by words or meaning",
  });
  function find(event) {
    event?.preventDefault();
    query = words.value.trim();
    refresh();
  }
  // Asked again at each update, so that what is forgotten from elsewhere leaves the results.
  const search = () => (query ? send("POST", "recall", { query, k: FOUND }) : null);
  const match = () => (query ? send("POST", "matching", { words: query }).catch(() => []) : []);
  words.addEventListener("input", () => words.value || find());
  const searching = h(
    "form",
    { role: "search", onsubmit: find },
    words,
    h("button.primary", "Search"),
  );
  const memories = card("Memories", "", searching, summary, list, more);
  memories.firstChild.append(kinds);

  return {
    title: "Memory",
    lede: "What you told Orrin, what it read and what it saw. Use makes a memory stronger.",
    view: [memories],
    load: () => Promise.all([get("archive/memories", { kind, before }), search(), match()]),
    draw([page, found, matching]) {
      kinds.hidden = Boolean(found);
      summary.textContent = `${count(page.total, "memory", "memories")}. Recall goes by ${page.recall}.`;
      const none = found
        ? "No memory matches that."
        : "Nothing here yet. Tell Orrin something, or watch a folder.";
      const row = (each) => memory(each, query, matching);
      fill(list, rows(found ?? page.memories, row, none));
      fill(more, !found && pager("memory", { kind, before }, page.older));
    },
  };
}
