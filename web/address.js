// Keeps the puzzle and the second in the address, so that links, reloading and Back all work.
//
// Browsers ration changes to the address: past the limit, WebKit throws and Chromium ignores them. So
// the address follows a new puzzle at once, but a game or fast typing only at intervals, and nothing else
// depends on its being up to date. When the user leaves an entry of the history, its text is kept under
// that entry's id.

import { setPuzzle } from "./actions.js";
import { byId, revealGame } from "./dom.js";
import { state, watch } from "./state.js";
import { forget, keep, recall } from "./storage.js";

/** Browsers refuse much longer addresses. */
const MAX_FRAGMENT_LENGTH = 500_000;
// WebKit allows 100 changes in 30 seconds. These give at most 50 at intervals, and 40 for new puzzles.
const INTERVAL_MS = 600;
const MAX_SPARE_CHANGES = 10;
const MS_PER_SPARE_CHANGE = 1000;
const COPY_MESSAGE_MS = 3000;
const LAST_ENTRY_KEY = "snake-judge-left-entry";

const copyButton = byId("copy-link", HTMLButtonElement);
let timer = 0;
let copyTimer = 0;
/** The puzzle of a link that has just been opened, until its game is shown. @type {string | null} */
let sharedText = null;
let nextIntervalAt = 0;
const spare = { changes: MAX_SPARE_CHANGES, countedAt: 0 };
/** What was last put into the address or the history entry. */
let written = { entryId: "", text: "", second: 0 };
/** Of the entry whose puzzle is shown. On Back, `history.state` is already that of the next one. */
let entryId = "";

/** @param {string} defaultText */
export function startAddress(defaultText) {
  addEventListener("popstate", () => {
    leaveEntry();
    openEntry(history.state?.id ?? newId(), defaultText);
  });
  // The address may still change between the start of a reload and its arrival.
  let hashAtStart = location.hash;
  addEventListener("beforeunload", () => (hashAtStart = location.hash));
  addEventListener("pagehide", () => {
    leaveEntry();
    keep(LAST_ENTRY_KEY, JSON.stringify({ id: entryId, hashes: [hashAtStart, location.hash] }));
  });
  copyButton.addEventListener("click", async () => showCopyMessage(await copyLink()));
  watch(["text"], endCopyMessage);
  watch(["game"], revealSharedMoment);
  watch(["text", "second"], () => {
    const isNewPuzzle = written.entryId !== entryId || written.text !== state.text;
    if (isNewPuzzle && takeSpareChange()) writeAddress();
    else if (isNewPuzzle || written.second !== state.second) writeAddressAtInterval();
  });
  openEntry(history.state?.id ?? idBeforeReload() ?? newId(), defaultText);
}

/** Leaves the present puzzle in the history, for Back to return to. */
export function startNewEntry() {
  writeAddress();
  leaveEntry();
  const id = newId();
  changeHistory(() => history.pushState({ ...history.state, id }, ""));
  if (history.state?.id === id) entryId = id;
}

/**
 * Chromium drops `history.state` if the address changes during a reload. It does so after a failed
 * reload too, but the next try looks like a followed link, and then the address decides.
 * The entry that was left last may be another link's, if this one never started.
 */
function idBeforeReload() {
  const [arrival] = performance.getEntriesByType("navigation");
  const isReload = arrival instanceof PerformanceNavigationTiming && arrival.type === "reload";
  /** @type {{id: string, hashes: string[]} | null} */
  const last = JSON.parse(recall(LAST_ENTRY_KEY) ?? "null");
  return isReload && last?.hashes.includes(location.hash) ? last.id : null;
}

/**
 * @param {string} id
 * @param {string} defaultText
 */
function openEntry(id, defaultText) {
  entryId = id;
  if (!history.state?.id) changeHistory(() => history.replaceState({ ...history.state, id }, ""));

  /** @type {{text: string, second: number} | null} */
  const left = JSON.parse(recall(storageKey()) ?? "null");
  // After a crash, the address would be newer than this.
  forget(storageKey());
  const link = new URLSearchParams(location.hash.slice(1));
  const text = left?.text ?? link.get("puzzle") ?? history.state?.text ?? defaultText;
  // Where the user has been before, the browser restores the scrolling.
  sharedText = left ? null : link.get("puzzle");
  setPuzzle(text, { second: left?.second ?? (Math.floor(Number(link.get("second"))) || 0) });
}

/** A link with an error in its puzzle stays on the editor, also after the user has corrected it. */
function revealSharedMoment() {
  if (!state.game.value) return;
  if (state.text === sharedText) revealGame("board");
  sharedText = null;
}

function leaveEntry() {
  keep(storageKey(), JSON.stringify({ text: state.text, second: state.second }));
}

function storageKey() {
  return `snake-judge-entry-${entryId}`;
}

/** `crypto.randomUUID` needs HTTPS. */
function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** It is empty if the puzzle is too large for a link. */
function currentHash() {
  if (state.text.length > MAX_FRAGMENT_LENGTH) return "";
  const fragment = new URLSearchParams({ puzzle: state.text, second: String(state.second) }).toString();
  return fragment.length <= MAX_FRAGMENT_LENGTH ? `#${fragment}` : "";
}

function takeSpareChange() {
  const now = performance.now();
  spare.changes = Math.min(MAX_SPARE_CHANGES, spare.changes + (now - spare.countedAt) / MS_PER_SPARE_CHANGE);
  spare.countedAt = now;
  if (spare.changes < 1) return false;
  spare.changes -= 1;
  return true;
}

function writeAddressAtInterval() {
  timer ||= setTimeout(() => {
    timer = 0;
    nextIntervalAt = performance.now() + INTERVAL_MS;
    writeAddress();
  }, nextIntervalAt - performance.now());
}

/** A puzzle that is too large for the address goes into the history entry. */
function writeAddress() {
  const hash = currentHash();
  const entry = hash ? { id: entryId } : { id: entryId, text: state.text };
  changeHistory(() => history.replaceState(entry, "", hash || location.pathname));
  written = { entryId, text: state.text, second: state.second };
  if (location.hash !== hash) writeAddressAtInterval();
}

/** @param {() => void} change */
function changeHistory(change) {
  try {
    change();
  } catch (refusal) {
    if (!(refusal instanceof DOMException)) throw refusal;
  }
}

/** @param {string} message */
function showCopyMessage(message) {
  copyButton.textContent = message;
  clearTimeout(copyTimer);
  copyTimer = setTimeout(endCopyMessage, COPY_MESSAGE_MS);
}

function endCopyMessage() {
  copyButton.textContent = "Copy link";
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
