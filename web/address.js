// Keeps the puzzle and the second in the address, so that links, reloading and Back all work.
//
// Browsers ration changes to the address: past the limit, WebKit throws and Chromium ignores them. So
// the address follows only after a pause, and nothing else depends on its being up to date.

import { setPuzzle } from "./actions.js";
import { byId } from "./dom.js";
import { state, watch } from "./state.js";
import { keep, recall } from "./storage.js";

/** Browsers refuse much longer addresses. */
const MAX_FRAGMENT_LENGTH = 500_000;
/** WebKit allows 100 changes in 30 seconds. */
const PAUSE_MS = 400;
const LAST_STATE_KEY = "snake-judge-last-state";

const copyButton = byId("copy-link", HTMLButtonElement);
let timer = 0;

/** @param {string} defaultText */
export function startAddress(defaultText) {
  const openAddress = () => {
    const link = new URLSearchParams(location.hash.slice(1));
    const text = link.get("puzzle") ?? history.state?.text ?? defaultText;
    setPuzzle(text, { second: Math.floor(Number(link.get("second"))) || 0 });
  };
  addEventListener("popstate", openAddress);
  addEventListener("pagehide", () => {
    keep(LAST_STATE_KEY, JSON.stringify({ hash: location.hash, text: state.text, second: state.second }));
  });
  copyButton.addEventListener("click", async () => (copyButton.textContent = await copyLink()));
  watch(["text", "second"], () => {
    copyButton.textContent = "Copy link";
    writeAddressLater();
  });

  const last = stateBeforeLeaving();
  if (last) setPuzzle(last.text, { second: last.second });
  else openAddress();
}

/** Leaves the present puzzle in the history, for Back to return to. */
export function startNewEntry() {
  writeAddress();
  changeHistory(() => history.pushState(history.state, ""));
}

/**
 * After a reload, or Back from another site, this may be newer than the address.
 * @returns {{text: string, second: number} | null}
 */
function stateBeforeLeaving() {
  const [arrival] = performance.getEntriesByType("navigation");
  const isReturn = arrival instanceof PerformanceNavigationTiming && arrival.type !== "navigate";
  const last = JSON.parse(recall(LAST_STATE_KEY) ?? "null");
  return isReturn && last?.hash === location.hash ? last : null;
}

/** It is empty if the puzzle is too large for a link. */
function currentHash() {
  const fragment = new URLSearchParams({ puzzle: state.text, second: String(state.second) }).toString();
  return fragment.length <= MAX_FRAGMENT_LENGTH ? `#${fragment}` : "";
}

function writeAddressLater() {
  clearTimeout(timer);
  timer = setTimeout(writeAddress, PAUSE_MS);
}

/** A puzzle that is too large for the address goes into the history entry. */
function writeAddress() {
  const hash = currentHash();
  changeHistory(() => history.replaceState(hash ? null : { text: state.text }, "", hash || location.pathname));
  if (location.hash !== hash) writeAddressLater();
}

/** @param {() => void} change */
function changeHistory(change) {
  try {
    change();
  } catch (refusal) {
    if (!(refusal instanceof DOMException)) throw refusal;
  }
}

async function copyLink() {
  const hash = currentHash();
  if (!hash) return "Too large for a link";
  writeAddress();
  try {
    await navigator.clipboard.writeText(new URL(hash, location.href).href);
    return "Copied";
  } catch {
    // Plain HTTP has no clipboard, except on loopback.
    return "Copy the address bar";
  }
}
