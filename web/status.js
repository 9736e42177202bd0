// How the game ends, or why it is not here: loading, an error in the puzzle, or a failed request.

import { retry } from "./actions.js";
import { byId, say } from "./dom.js";
import { state, watch } from "./state.js";

/**
 * @import {Replay} from "./replay.js"
 * @import {Request} from "./state.js"
 */

export function startStatus() {
  const retryButton = byId("retry", HTMLButtonElement);
  retryButton.addEventListener("click", retry);
  watch(["game", "part", "second"], () => {
    const { game, part, second } = state;
    // A part that is only fetched ahead is not worth a word.
    const awaitedPart = game.value?.has(second) === false ? part : {};
    const failure = game.failure ?? awaitedPart.failure;
    say(byId("ending", HTMLElement), game.value ? describeEnding(game.value) : (game.failure?.message ?? "Loading…"));
    say(byId("page-status", HTMLElement), describePart(awaitedPart));
    retryButton.hidden = !failure || failure.needsToken || failure.puzzleFault !== undefined;
  });
}

/** @param {Replay} replay */
function describeEnding({ endSecond, obstacle, crashCell }) {
  const action = obstacle === "wall" ? "hit the wall" : `entered its own ${obstacle}`;
  return `Ends at second ${endSecond}: the head ${action} at (${crashCell.row},\u00a0${crashCell.col})`;
}

/** @param {Request<void>} part */
function describePart({ failure, isLoading }) {
  if (failure) return `This part of the game was not loaded. ${failure.message}`;
  return isLoading ? "Loading this part of the game…" : "";
}
