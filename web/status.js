// How the game ends, or why it is not here: loading, an error in the puzzle, or a failed request.

import { retry } from "./actions.js";
import { byId, say } from "./dom.js";
import { state, watch } from "./state.js";

/** @import {Replay} from "./replay.js" */

export function startStatus() {
  const retryButton = byId("retry", HTMLButtonElement);
  retryButton.addEventListener("click", retry);
  watch(["game", "page"], () => {
    const { game, page } = state;
    const failure = game.failure ?? page.failure;
    say(byId("ending", HTMLElement), game.value ? describeEnding(game.value) : (game.failure?.message ?? "Loading…"));
    say(byId("page-status", HTMLElement), describePage());
    retryButton.hidden = !failure || failure.needsToken || failure.puzzleFault !== undefined;
  });
}

/** @param {Replay} replay */
function describeEnding({ endSecond, obstacle, crashCell }) {
  const action = obstacle === "wall" ? "hit the wall" : `entered its own ${obstacle}`;
  return `Ends at second ${endSecond}: the head ${action} at (${crashCell.row},\u00a0${crashCell.col})`;
}

function describePage() {
  if (state.page.failure) return `This part of the game was not loaded. ${state.page.failure.message}`;
  return state.page.isLoading ? "Loading this part of the game…" : "";
}
