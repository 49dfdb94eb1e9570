// A proposal to move files. Each file has its own choice, and says where it is now.

import { send } from "./api.js";
import { h } from "./dom.js";
import { count } from "./format.js";
import { button, meta, tag, tick, time, why } from "./widgets.js";

const TONES = { done: "good", offered: "warm", "partly undone": "warm" };

/** These outlive a redrawing: the files that were unticked, and the lists that were opened. */
const [leftOut, opened] = [new Set(), new Set()];
const keep = (set, key, isIn) => void (isIn ? set.add(key) : set.delete(key));

function relative(path, folder) {
  const [parts, base] = [path.split("/"), folder.split("/")];
  const shared = base.findIndex((part, place) => part !== parts[place]);
  if (shared < 0) return parts.slice(base.length).join("/");
  return [...base.slice(shared).fill(".."), ...parts.slice(shared)].join("/");
}

const tally = (moves, state) => moves.filter((move) => move.state === state).length;

export function proposal({ id, folder, state, moves, missing, ...about }) {
  const isOpen = state === "offered";
  const answer = (verb, body) => send("POST", `proposals/${id}/${verb}`, body);
  const key = (move) => `${id} ${move.source}`;

  async function apply() {
    const without = moves.filter((move) => leftOut.has(key(move))).map((move) => move.source);
    if (without.length === moves.length) return "No file is ticked.";
    opened.add(id);
    const done = await answer("apply", { without });
    return `${tally(done.moves, "moved")} of ${count(moves.length, "file")} moved.`;
  }

  async function undo(only) {
    const after = await answer("undo", { only });
    const back = tally(after.moves, "returned") - tally(moves, "returned");
    document.getElementById(`moves-${id}`)?.focus();
    return `${back} of ${count(only.length || tally(moves, "moved"), "file")} returned.`;
  }

  function entry(move) {
    const [from, to] = [move.source, move.target].map((path) => relative(path, folder));
    const note = move.note && tag(move.note, "warm");
    if (isOpen) {
      const onchange = (event) => keep(leftOut, key(move), !event.target.checked);
      const choice = tick(`${from} → ${to}`, { onchange });
      choice.firstChild.checked = !leftOut.has(key(move));
      return h("li", choice, note);
    }
    const isMoved = move.state === "moved";
    const place = `${missing.includes(move.source) ? "No longer at" : "Now at"} ${isMoved ? to : from}`;
    return h(
      "li.actions.unbroken",
      h("div", h("p.text", place), meta(isMoved ? `was ${from}` : `not at ${to}`, note)),
      isMoved &&
        button("Move back", () => undo([move.source]), { "aria-label": `Move back ${from}` }),
    );
  }

  const region = { id: `moves-${id}`, tabindex: 0, "aria-label": `Moves of proposal ${id}` };
  const list = h("ol.pairs", region, moves.map(entry));
  const folding = {
    open: opened.has(id),
    ontoggle: (event) => keep(opened, id, event.target.open),
  };
  const decline = () => answer("decline").then(() => "Declined.");
  return [
    h("p.text.headline", `${count(moves.length, "file")} in ${folder}`),
    isOpen ? list : h("details", folding, h("summary", "The files"), list),
    h(
      ".actions",
      meta(
        tag(state, TONES[state]),
        `proposal ${id}`,
        time(about.time),
        about.decision && why(about.decision),
      ),
      isOpen && [
        button("Move them", apply, { id: `apply-${id}`, class: "primary" }),
        button("Decline", decline, { id: `decline-${id}` }),
      ],
      tally(moves, "moved") > 0 && button("Undo", () => undo([]), { id: `undo-${id}` }),
    ),
  ];
}
