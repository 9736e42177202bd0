// Ties the parts together, and keeps the puzzle and the second in the address.

import { Refusal } from "./api.js";
import { byId, say } from "./dom.js";
import { SAMPLES, setText, showRemarks, watchEditor } from "./editor.js";
import { describeEnding } from "./facts.js";
import { Player } from "./player.js";
import { Replay } from "./replay.js";
import { clearVerdict, watchOutput } from "./verdict.js";

/** Browsers refuse much longer addresses. */
const LONGEST_FRAGMENT = 500_000;
/** They also limit how often the address may change. */
const LINK_PAUSE_MS = 150;

const ending = byId("ending", HTMLElement);
const copyButton = byId("copy-link", HTMLButtonElement);
const player = new Player(scheduleLink, showError);
/** Only the latest puzzle's reply is shown. */
let latestLoad = 0;
let linkTimer = 0;

/**
 * @param {string} text
 * @param {number} [second]
 */
async function load(text, second = 0) {
  const thisLoad = ++latestLoad;
  clearTimeout(linkTimer);
  clearVerdict();
  try {
    const replay = await Replay.load(text);
    if (thisLoad !== latestLoad) return;
    showRemarks(null, replay.warnings);
    say(ending, `Ends at ${describeEnding(replay.lastStep)}`);
    player.load(replay, second);
  } catch (error) {
    if (thisLoad === latestLoad) showError(error);
  }
}

/** @param {unknown} error */
function showError(error) {
  if (!(error instanceof Refusal)) throw error;
  showRemarks({ detail: error.message, line: error.line }, []);
  say(ending, `No game: ${error.message}`);
  say(byId("partial", HTMLElement), "");
  player.load(null, 0);
}

function openLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const text = link.get("puzzle") ?? SAMPLES[0];
  setText(text);
  load(text, Math.floor(Number(link.get("second"))) || 0);
}

function scheduleLink() {
  copyButton.textContent = "Copy link";
  clearTimeout(linkTimer);
  linkTimer = setTimeout(writeLink, LINK_PAUSE_MS);
}

/** Returns whether the address now carries the game. */
function writeLink() {
  if (!player.replay) return false;
  const fragment = new URLSearchParams({ puzzle: player.replay.text, second: String(player.second) }).toString();
  const fits = fragment.length <= LONGEST_FRAGMENT;
  history.replaceState(null, "", fits ? `#${fragment}` : location.pathname);
  return fits;
}

async function copyLink() {
  if (!writeLink()) return "Too large for a link";
  try {
    await navigator.clipboard.writeText(location.href);
    return "Copied";
  } catch {
    // Plain HTTP has no clipboard, except on loopback.
    return "Copy the address bar";
  }
}

copyButton.addEventListener("click", async () => (copyButton.textContent = await copyLink()));
addEventListener("hashchange", openLink);
watchEditor(load);
watchOutput(player);
openLink();
