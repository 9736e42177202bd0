// Keeps the puzzle and the second in the address, so that links, reloading and Back all work.

import { setPuzzle } from "./actions.js";
import { byId } from "./dom.js";
import { state, watch } from "./state.js";

/** Browsers refuse much longer addresses. */
const MAX_FRAGMENT_LENGTH = 500_000;
/** They also limit how often the address may change. */
const PAUSE_MS = 150;

const copyButton = byId("copy-link", HTMLButtonElement);
let timer = 0;

/** @param {string} defaultText */
export function startAddress(defaultText) {
  const open = () => {
    const link = new URLSearchParams(location.hash.slice(1));
    const text = link.get("puzzle") ?? history.state?.text ?? defaultText;
    setPuzzle(text, { second: Math.floor(Number(link.get("second"))) || 0 });
  };
  addEventListener("popstate", open);
  copyButton.addEventListener("click", async () => (copyButton.textContent = await copyLink()));
  watch(["text", "second"], () => {
    copyButton.textContent = "Copy link";
    clearTimeout(timer);
    timer = setTimeout(writeAddress, PAUSE_MS);
  });
  // At once as well, so that a reload straight after typing loses nothing.
  watch(["text"], writeAddress);
  open();
}

/** Leaves the present puzzle in the history, for Back to return to. */
export function startNewEntry() {
  writeAddress();
  history.pushState(history.state, "");
}

/** Returns whether the address carries the puzzle. If not, the history entry does. */
function writeAddress() {
  const fragment = new URLSearchParams({ puzzle: state.text, second: String(state.second) }).toString();
  const fits = fragment.length <= MAX_FRAGMENT_LENGTH;
  history.replaceState(fits ? null : { text: state.text }, "", fits ? `#${fragment}` : location.pathname);
  return fits;
}

async function copyLink() {
  if (!writeAddress()) return "Too large for a link";
  try {
    await navigator.clipboard.writeText(location.href);
    return "Copied";
  } catch {
    // Plain HTTP has no clipboard, except on loopback.
    return "Copy the address bar";
  }
}
