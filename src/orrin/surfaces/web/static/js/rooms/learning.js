import { get } from "../api.js";
import { shift } from "../charts.js";
import { fill, h } from "../dom.js";
import { signed, words } from "../format.js";
import { nativeModel } from "../native.js";
import { card, meta, rows, tag, time, why } from "../widgets.js";

const lesson = (each) => [
  h(
    "p.measure",
    h("strong", words(each.function)),
    shift(each.before, each.after),
    h("span", `before ${signed(each.before)}, after `, h("strong", signed(each.after))),
  ),
  each.about && h("p.text.clamped", each.about),
  meta(time(each.time), `because ${each.because}`, each.about && why(each.decision)),
];

const unexplained = ({ decision }) =>
  decision ? "Its decision is no longer kept" : "A skill that you asked for passed its check";

const effect = (each) => [
  h("p.text.clamped", each.about || unexplained(each)),
  meta(
    time(each.time),
    each.kind,
    each.paid ? tag(`paid ${signed(each.paid)}`, "good") : tag("paid nothing"),
    each.about && why(each.decision),
  ),
];

export function open() {
  const [taught, rules, found, ledger] = Array.from({ length: 4 }, () => h("ol.rows"));
  const native = h(".stacked");
  return {
    title: "Learning",
    lede: "What changed, and because of what. A value is the reward expected of a function, from −1 to 1.",
    view: [
      h(
        ".columns",
        h(".stacked", card("From your ratings", "", taught), card("From experience", "", found)),
        h(
          ".stacked",
          card("Native model", "It learns the language of what Orrin reads.", native),
          card("Learned rules", "Each has passed a test against chance.", rules),
          card("Effect ledger", "Only an effect pays, and only the first of its kind.", ledger),
        ),
      ),
    ],
    load: () => Promise.all([get("learning"), get("native")]),
    draw([report, model]) {
      fill(native, nativeModel(model));
      fill(
        taught,
        rows(report.from_you, lesson, "Rate a notice, and what that changes shows here."),
      );
      fill(found, rows(report.from_experience, lesson, "No value has moved yet."));
      fill(
        rules,
        rows(
          report.rules,
          (rule) => h("p.text", rule),
          "None yet. A rule needs one event to follow another several times.",
        ),
      );
      fill(ledger, rows(report.ledger, effect, "Nothing has had an effect yet."));
    },
  };
}
