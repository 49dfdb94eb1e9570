import { explain, get, send } from "../api.js";
import { completing } from "../completing.js";
import { discovery } from "../discovery.js";
import { fill, h } from "../dom.js";
import { count, source, when } from "../format.js";
import { agendaCard, state } from "../glance.js";
import { incidentLink } from "../health.js";
import { dismissAbsence, lastAbsence } from "../presence.js";
import {
  button,
  card,
  empty,
  field,
  folded,
  form,
  input,
  link,
  meta,
  refresh,
  rows,
  snoozing,
  tabs,
  tag,
  time,
  why,
} from "../widgets.js";

const PAGE = 20;
const MOST = 1000;

// It outlives the room, so that a message being written survives a look elsewhere.
const message = input("text", {
  id: "message",
  "aria-label": "Message",
  placeholder: "Ask, tell, or set a reminder",
});
const messageBox = completing(message);

function notice(each, { reasons, snoozed }) {
  const [headline, ...evidence] = each.text.split("\n");
  const route = `notices/${each.id}/rating`;
  const clear = () => send("DELETE", route).then(() => "The rating is cleared.");
  const rating = (text, useful) =>
    button(text, each.useful === useful ? clear : () => send("PUT", route, { useful }), {
      title: each.useful === useful && "Press again to clear the rating",
      id: `rate-${each.id}-${useful}`,
      "aria-pressed": String(each.useful === useful),
    });
  return [
    h("p.text", headline),
    evidence.map((line) => h("p.text.evidence", line)),
    reasons[each.id] && h("p.hint", reasons[each.id]),
    h(
      ".actions",
      meta(
        snoozed[each.id] && tag(`snoozed until ${when(snoozed[each.id])}`, "warm"),
        time(each.time),
        each.incident && incidentLink(each.incident, `Incident ${each.incident}`),
        why(each.decision),
      ),
      rating("Useful", true),
      rating("Not useful", false),
      snoozing(`snooze-${each.id}`, (values) => send("POST", `notices/${each.id}/snooze`, values)),
    ),
  ];
}

const rateReply = (each, text, useful) =>
  button(
    text,
    async () => {
      await send("PUT", "replies/rating", { decision: each.decision, useful });
      return `Rated as a ${text.toLowerCase()}.`;
    },
    { id: `rate-reply-${each.decision}-${useful}` },
  );

const turn = (each) => [
  each.said && h(".said", folded(each.said)),
  h("p.text.reply", each.reply),
  meta(
    time(each.time),
    ...new Set(each.sources.map((m) => `from ${source(m)}`)),
    why(each.decision),
  ),
  each.sources.length > 0 &&
    h(".tags", rateReply(each, "Good answer", true), rateReply(each, "Poor answer", false)),
];

const thought = (each) => [
  h("p.text.clamped", each.text),
  meta(time(each.time), each.outcome, why(each.decision)),
];

function absence({ since, until }, away) {
  const parts = [
    away.notices && count(away.notices, "notice"),
    away.held && `${away.held} held back`,
    away.goals_met && `${count(away.goals_met, "goal")} met`,
    away.thoughts && count(away.thoughts, "thought"),
  ].filter(Boolean);
  if (!parts.length) return null;
  return h(
    "section.card.accent",
    h("h2", "While you were away"),
    h(
      ".actions",
      h("p", `From ${when(since)} to ${when(until)}: ${parts.join(", ")}.`),
      button("Dismiss", async () => dismissAbsence()),
    ),
  );
}

function outages({ channels, ping }) {
  const down = channels.filter((each) => each.is_retrying);
  const lines = down.map((each) => `The channel ${each.name} is down: ${each.trouble}.`);
  if (ping?.trouble) lines.push(`The ping to ${ping.host} fails: ${ping.trouble}.`);
  if (!lines.length) return null;
  return h(
    "section.card.accent",
    h("h2", "Orrin may not reach you"),
    lines.map((line) => h("p", line)),
  );
}

function welcome() {
  const watch = async ({ path }) => {
    const root = await send("POST", "watch", { path });
    const { trouble } = (await get("status")).watches.find((each) => each.path === root);
    if (trouble.length) sessionStorage.setItem("trouble", trouble[0]);
    else sessionStorage.removeItem("trouble");
    sessionStorage.setItem("guided", "yes");
  };
  return h(
    "section.card.accent",
    h("h2", "Give Orrin something to watch"),
    h(
      "p",
      "A folder of notes lets it answer questions. With a log or a CSV file, it tells you when something is out of the ordinary. Nothing leaves this machine.",
    ),
    sessionStorage.getItem("trouble") && h("p.problem", sessionStorage.getItem("trouble")),
    form(
      field("Folder or file", input("path", { placeholder: "~/Documents/notes" })),
      "Watch",
      watch,
    ),
    h(
      "p.hint",
      "Or say “Remind me in 1 minute to stretch” below, or run ",
      h("code", "orrin demo"),
      " to see it at work.",
    ),
  );
}

const nextStep = (unread) =>
  h(
    "section.card.accent",
    h("h2", unread ? `Reading: ${count(unread, "file")} to go` : "Now ask it something"),
    h(
      "p",
      "Ask below about anything in those files, or ",
      h("a", { href: link("memory") }, "see what it has read"),
      ". Anything unusual will come as a notice.",
    ),
  );

/** The box empties at once, so that the next message can be written while this is answered. */
function composer(showLatest) {
  const problem = h("p.problem", { role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    const text = message.value;
    message.value = problem.textContent = "";
    showLatest();
    try {
      await send("POST", "say", { text });
      refresh();
    } catch (error) {
      message.value = `${text} ${message.value}`.trim();
      problem.textContent = explain(error);
    }
  }
  return h("form", { onsubmit }, messageBox, h("button.primary", "Send"), problem);
}

export function open({ show = "told", most = PAGE }) {
  const [guide, more] = [h(".stacked"), h("div")];
  const [notices, turns, thoughts] = [h("ol.rows.notices"), h("ol.turns"), h("ol.stream")];
  const [health, agenda, found] = [h("div"), agendaCard(), discovery()];
  let mostTurns = PAGE;
  const earlier = button("Earlier messages", async () => {
    mostTurns = Math.min(mostTurns + 2 * PAGE, MOST);
    talk.focus();
  });
  const region = { tabindex: 0, role: "log", "aria-label": "Messages" };
  const talk = h(".talk", region, h(".stacked", earlier, turns));
  // It is laid out from the bottom, so that is where zero is.
  const showLatest = () => talk.scrollTo({ top: 0 });
  const kinds = [
    ["told", "Told you"],
    ["held", "Held back"],
  ];
  const noticeCard = card("Notices", "", notices, more);
  noticeCard.firstChild.append(
    tabs("Notices", kinds, show, (value) => link("now", { show: value })),
  );
  thoughts.id = "thoughts";

  return {
    title: "Now",
    lede: "What is wrong, what is coming, and what Orrin has told you.",
    isPolled: true,
    view: [
      health,
      guide,
      found.view,
      h(
        ".columns.now",
        agenda.view,
        h(".stacked", card("Conversation", "", talk, composer(showLatest)), noticeCard),
        card("Thought stream", "What has had its attention, newest first.", thoughts),
      ),
    ],
    load: () =>
      Promise.all([
        get("now", { notices: most, turns: mostTurns }),
        ...["glance", "agenda", "items", "channels"].map((route) => get(route)),
      ]),
    async draw([now, glance, entries, items, delivery], overview) {
      const isFirstRun = !now.watched.length && !Object.keys(glance.checks).length;
      if (isFirstRun) found.reveal();
      fill(health, state(glance, overview.time));
      agenda.draw(entries, items, overview.time);
      earlier.hidden = now.turns.length < mostTurns || mostTurns === MOST;
      const listed = show === "held" ? now.held : now.notices;
      const none =
        show === "held"
          ? "Nothing has been held back."
          : "Nothing has been worth interrupting you for.";
      fill(
        notices,
        rows(listed, (each) => notice(each, now), none),
      );
      const longer = link("now", { show, most: Math.min(most * 5, MOST) });
      fill(
        more,
        listed.length >= most && most < MOST && h("p.pager", h("a", { href: longer }, "Show more")),
      );
      fill(
        turns,
        now.turns.toReversed().map((each) => h("li", turn(each))),
      );
      if (!now.turns.length)
        fill(turns, h("li", empty("Tell it a fact, ask about your files, or set a reminder.")));
      fill(thoughts, rows(now.thoughts, thought, "Nothing has caught its attention yet."));
      const span = lastAbsence();
      const away = span && (await get("away", span));
      const isGuided = sessionStorage.getItem("guided") && !now.turns.length;
      fill(
        guide,
        outages(delivery),
        away && absence(span, away),
        !isFirstRun && !(isGuided && sessionStorage.getItem("trouble"))
          ? isGuided && nextStep(now.unread)
          : welcome(),
      );
    },
  };
}
