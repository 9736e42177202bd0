// What the user can do, and the requests that follow from it.

import { Failure, judge } from "./api.js";
import { clamp } from "./dom.js";
import { Replay } from "./replay.js";
import { state, update } from "./state.js";

/** @typedef {"game" | "part" | "verdict"} RequestName */

const CHECKING_TOKEN = "Checking the token…";

/** @type {Partial<Record<RequestName, AbortController>>} */
const running = {};
let typingTimer = 0;
/** The number of the part that was last asked for. */
let requestedPart = 0;

/**
 * Makes a request in place of any earlier one of its name, whose outcome is then dropped.
 * @param {RequestName} name
 * @param {(signal: AbortSignal) => Promise<unknown>} send
 */
async function request(name, send) {
  running[name]?.abort();
  const { signal } = (running[name] = new AbortController());
  update({ [name]: { isLoading: true } });
  let outcome;
  try {
    outcome = { value: await send(signal) };
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    outcome = { failure };
  }
  if (signal.aborted) return;
  update({ [name]: outcome });
  updateTokenPrompt(outcome.failure);
  // A link may name a second that is past the end, or in another part.
  if (name === "game" && state.game.value) seek(state.second);
}

/** @param {Failure | undefined} failure */
function updateTokenPrompt(failure) {
  if (failure?.needsToken) return update({ tokenPrompt: failure.message });
  if (failure && !failure.puzzleFault) {
    if (state.tokenPrompt === CHECKING_TOKEN) update({ tokenPrompt: `The token could not be checked. ${failure.message}` });
  } else if (state.tokenPrompt) {
    update({ tokenPrompt: "" });
    // Other requests may have failed only for want of the token.
    retry();
  }
}

/**
 * @param {string} text
 * @param {{second?: number, delayMs?: number}} [options]
 */
export function setPuzzle(text, { second = 0, delayMs = 0 } = {}) {
  for (const controller of Object.values(running)) controller.abort();
  update({ text, second, game: { isLoading: true }, part: {}, verdict: {}, isPlaying: false });
  clearTimeout(typingTimer);
  typingTimer = setTimeout(loadGame, delayMs);
}

function loadGame() {
  request("game", (signal) => Replay.load(state.text, signal));
}

/**
 * @param {number} second
 * @param {boolean} [isPlaying]
 */
export function seek(second, isPlaying = false) {
  const replay = state.game.value;
  if (!replay) return update({ second });
  second = clamp(second, 0, replay.endSecond);
  update({ second, isPlaying: isPlaying && second < replay.endSecond });

  const part = replay.missingPart(second, state.isPlaying);
  if (part === undefined) {
    running.part?.abort();
    if (state.part.isLoading || state.part.failure) update({ part: {} });
    return;
  }
  // A part that failed while it was fetched ahead is not asked for again until it is needed.
  const mustWait = state.part.isLoading || (state.part.failure && replay.has(second));
  if (part === requestedPart && mustWait) return;
  requestedPart = part;
  request("part", (signal) => replay.loadPart(part, signal));
}

/** @param {string} output */
export function setOutput(output) {
  running.verdict?.abort();
  update({ output, verdict: {} });
}

export function judgeOutput() {
  retryGame();
  request("verdict", (signal) => judge(state.text, state.output, signal));
}

/** Sends again every request that failed for a reason other than the puzzle. */
export function retry() {
  if (state.part.failure) seek(state.second);
  if (state.verdict.failure && !state.verdict.failure.puzzleFault) judgeOutput();
  else retryGame();
}

/** A new token has to be tried even if no request is left to send again. */
export function tryToken() {
  update({ tokenPrompt: CHECKING_TOKEN });
  retry();
  if (![state.game, state.part, state.verdict].some(({ isLoading }) => isLoading)) loadGame();
}

function retryGame() {
  if (state.game.failure && !state.game.failure.puzzleFault) loadGame();
}
