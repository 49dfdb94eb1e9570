// The shell: which room is open, the connection, and the title of the tab.

import { explain, get, Refusal, takeKey } from "./api.js";
import { h } from "./dom.js";
import { setNow } from "./format.js";
import { coalesced, follow } from "./live.js";
import { lastSeen, noteLooking } from "./presence.js";
import * as rooms from "./rooms/index.js";
import { toast } from "./widgets.js";

const POLL_MS = 3000;
const STATES = { live: "Live", reconnecting: "Reconnecting…", "signed-out": "Signed out" };
const byId = (id) => document.getElementById(id);
const links = [...document.querySelectorAll(".rail nav a")];

let room;

function announce(id, text) {
  byId(id).hidden = !text;
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** After an upgrade this script is no longer served, and may not fit the API. */
async function reloadIfOutdated() {
  const asked = fetch(import.meta.url, { method: "HEAD", cache: "no-store" });
  if ((await asked.catch(() => null))?.status === 404) location.reload();
}

function showState(state) {
  if (state === "live") reloadIfOutdated();
  byId("connection").dataset.state = state;
  announce("connection", STATES[state]);
  byId("offline").hidden = state !== "reconnecting";
  byId("sign-in").hidden = state !== "signed-out";
  byId("room").hidden = state === "signed-out";
}

async function look(shown) {
  const overview = await get("overview", { seen: document.hidden && lastSeen() });
  setNow(overview.time);
  if (!document.hidden) noteLooking(overview.time);
  document.title = `${overview.unseen ? `(${overview.unseen}) ` : ""}${shown.title} · Orrin`;
  byId("open-incidents").hidden = !overview.incidents;
  byId("open-incidents").textContent = overview.incidents;
  byId("demo").hidden = !overview.demo;
  announce("paused", overview.paused && `Heavy work is paused: ${overview.paused}`);
  return overview;
}

async function update(shown) {
  try {
    const [overview, data] = await Promise.all([look(shown), !document.hidden && shown.load()]);
    if (data) await shown.draw(data, overview);
    if (shown !== room) return;
    announce("failure", "");
    if (!data) return;
    byId("room").ariaBusy = "false";
    byId("room").style.minHeight = "";
  } catch (error) {
    if (error.status === 404) shown.isPolled = false;
    if (!(error instanceof Refusal)) console.warn(error);
    else if (shown === room && error.status !== 401) announce("failure", explain(error));
  }
}

async function route() {
  if (await takeKey()) toast("That link's key was not accepted, so nothing has changed.");
  const [path, search] = location.hash.slice(2).split("?");
  const [asked, id] = path.split("/");
  const name = asked in rooms ? asked : "now";
  const parameters = { ...Object.fromEntries(new URLSearchParams(search)), id };
  const [previous, focused] = [room, document.activeElement.id];
  const opened = rooms[name](parameters);
  const place = [name, id, parameters.before].join();
  room = Object.assign(opened, { place, update: coalesced(() => update(opened)) });
  // Another tab of the same room keeps the reader's place, so the room may not shrink as it loads.
  const stays = previous?.place === place;
  byId("room").style.minHeight = stays ? `${byId("room").offsetHeight}px` : "";
  const heading = h("h1", { tabindex: -1 }, room.title);
  byId("room").ariaBusy = "true";
  byId("room").dataset.name = name;
  byId("room").replaceChildren(h("header.title", heading, h("p.hint", room.lede)), ...room.view);
  const current = `#/${name === "decision" ? "timeline" : name}`;
  for (const link of links) link.ariaCurrent = link.hash === current ? "page" : null;
  if (previous) (byId(focused) ?? heading).focus({ preventScroll: true });
  if (!stays) scrollTo(0, 0);
  room.update();
}

byId("skip").addEventListener("click", () => document.querySelector("main").focus());
addEventListener("hashchange", route);
addEventListener("refresh", () => room.update());
// A check that passes, or a routine line, makes no cycle.
setInterval(() => room?.isPolled && !document.hidden && room.update(), POLL_MS);
await route();
follow(() => room?.update(), showState);
