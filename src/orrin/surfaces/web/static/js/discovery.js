// What `orrin discover` finds. The machine is searched once, and not at each update.

import { explain, get, send } from "./api.js";
import { fill, h } from "./dom.js";
import { button, card, empty, rows } from "./widgets.js";

export function discovery() {
  const list = h("ol.rows", h("li", empty("Looking…")));
  let [found, isAsked] = [[], false];

  function entry(each) {
    const verb = each.kind === "log" ? "Watch" : "Check";
    async function accept() {
      await send("POST", "discover/accept", each);
      show(found.filter((other) => other.target !== each.target));
      list.focus();
      return `${verb}ing ${each.target}.`;
    }
    return h(
      ".actions.unbroken",
      h("div", h("p.text", each.target), h("p.hint", each.what)),
      button(verb, accept, { "aria-label": `${verb} ${each.target}` }),
    );
  }

  function show(suggestions) {
    found = suggestions;
    fill(list, rows(found, entry, "No further server or log was found."));
  }

  list.tabIndex = -1;
  const view = card("Found on this machine", "Nothing is contacted until you say so.", list);
  view.hidden = true;
  return {
    view,
    reveal() {
      if (isAsked) return;
      [isAsked, view.hidden] = [true, false];
      get("discover").then(show, (error) => fill(list, h("li.problem", explain(error))));
    },
  };
}
