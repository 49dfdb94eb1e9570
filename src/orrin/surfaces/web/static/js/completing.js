// Shows the native model's offer after what has been typed. Tab, → or a tap takes it.

import { send } from "./api.js";
import { h } from "./dom.js";

const PAUSE_MS = 60;

/** Returns what to put on the page in place of the input. */
export function completing(input) {
  const [typed, offer] = [h("span.typed"), h("span.offer", { onpointerdown: accept })];
  const announcement = h("span.announcement", { "aria-live": "polite" });
  let timer;

  const isAtEnd = () => input.selectionStart === input.value.length;
  const isOffered = () => offer.textContent && typed.textContent === input.value && isAtEnd();

  function show(rest = "") {
    typed.textContent = rest && input.value;
    offer.textContent = rest;
    // Once the text has scrolled, the offer would not line up with it.
    if (offer.offsetLeft + offer.offsetWidth > input.clientWidth) offer.textContent = "";
    const word = input.value.split(" ").at(-1) + rest;
    announcement.textContent = offer.textContent && `${word}, Tab to accept`;
  }

  async function ask() {
    const text = input.value;
    const rest = await send("POST", "native/complete", { text }).catch(() => "");
    if (text === input.value && isAtEnd() && document.activeElement === input) show(rest);
  }

  function changed(event) {
    show();
    clearTimeout(timer);
    if (input.value.trim() && !event?.isComposing) timer = setTimeout(ask, PAUSE_MS);
  }

  function accept(event) {
    event.preventDefault();
    input.setRangeText(offer.textContent, input.value.length, input.value.length, "end");
    show();
  }

  input.ariaAutoComplete = "inline";
  input.addEventListener("input", changed);
  input.addEventListener("blur", () => show());
  input.addEventListener("keydown", (event) => {
    const takes = ["Tab", "ArrowRight"].includes(event.key) && !event.shiftKey;
    if (takes && isOffered()) accept(event);
    else show();
  });
  const ghost = h(".ghost", { "aria-hidden": "true" }, typed, offer);
  return h(".completing", input, ghost, announcement);
}
