// Follows the event stream, and comes back after a restart.

import { request } from "./api.js";

const RETRY_MS = 1000;
const HIDDEN_POLL_MS = 30_000;
const REST_MS = 80;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Runs `job` now, or once more after the run in progress, however often it is asked. */
export function coalesced(job) {
  let wanted = false;
  let running = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await job();
        await sleep(REST_MS);
      }
    } finally {
      running = false;
    }
  };
}

// EventSource cannot send a header, so the stream is read by hand.
async function listen(signal, onChange, onState) {
  const response = await request("GET", "api/cycles", undefined, signal);
  onState("live");
  const reader = response.body.getReader();
  while (!(await reader.read()).done) onChange();
}

/** A hidden tab polls instead, since a browser allows a host only a few open connections. */
export async function follow(onChange, onState) {
  let visit;
  document.addEventListener("visibilitychange", () => visit.abort());
  setInterval(() => document.hidden && onChange(), HIDDEN_POLL_MS);
  for (;;) {
    visit = new AbortController();
    if (document.hidden) {
      await new Promise((resolve) => visit.signal.addEventListener("abort", resolve));
      continue;
    }
    const error = await listen(visit.signal, onChange, onState).catch((caught) => caught);
    if (visit.signal.aborted) continue;
    onState(error?.status === 401 ? "signed-out" : "reconnecting");
    await sleep(RETRY_MS);
  }
}
