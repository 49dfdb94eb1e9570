import { get, send } from "../api.js";
import { bar } from "../charts.js";
import { fill, h } from "../dom.js";
import { count, source } from "../format.js";
import {
  asking,
  card,
  folded,
  link,
  meta,
  pager,
  rows,
  searching,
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
const WORD = /([\p{L}\p{N}]+)/u;
const STEM = 5;

const finder = searching("Search memories", "Search by words or meaning");

/** The line or sentence that has most of the words, with those marked. Null if none has any. */
function excerpt(text, query) {
  const stem = (word) => word.toLowerCase().replace(/s$/, "").slice(0, STEM);
  const stems = (line) =>
    new Set(
      line
        .split(WORD)
        .filter((part) => WORD.test(part))
        .map(stem),
    );
  const wanted = stems(query);
  const weight = (line) => [...stems(line)].filter((each) => wanted.has(each)).join("").length;
  const lines = text.split(/\n|(?<=[.!?])\s/);
  const best = lines.reduce((kept, line) => (weight(line) > weight(kept) ? line : kept));
  if (!weight(best)) return null;
  const marked = best.split(WORD).map((part) => (wanted.has(stem(part)) ? h("mark", part) : part));
  const rest = lines.length > 1 && h("details", h("summary", "All of it"), h("p.text", text));
  return [h("p.text", marked), rest];
}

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
    (words && excerpt(each.text, words)) || folded(each.text),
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
  // Asked again at each update, so that what is forgotten from elsewhere leaves the results.
  const search = (query) => (query ? send("POST", "recall", { query, k: FOUND }) : null);
  const match = (words) => (words ? send("POST", "matching", { words }).catch(() => []) : []);
  const memories = card("Memories", "", finder.view(), summary, list, more);
  memories.firstChild.append(kinds);

  return {
    title: "Memory",
    lede: "What you told Orrin, what it read and what it saw. Use makes a memory stronger.",
    view: [memories],
    load: ({ words } = finder) =>
      Promise.all([get("archive/memories", { kind, before }), search(words), match(words), words]),
    draw([page, found, matching, query]) {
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
