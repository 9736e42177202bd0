// Everything that is said in words about the current second.

import { MAX_WHOLE_BOARD, canvas } from "./board.js";
import { byId, element, say } from "./dom.js";
import { state, watch } from "./state.js";

/**
 * @import {Cell, Turn} from "./api.js"
 * @import {Frame, Replay} from "./replay.js"
 */

/** Enough for any official game. */
const MAX_LISTED = 101;
const ARROWS = { right: "→", down: "↓", left: "←", up: "↑" };

const turnList = byId("turns", HTMLOListElement);
/** What the list of turns was last built from. @type {{turns?: Turn[], made?: number, hasCrashed?: boolean}} */
let listed = {};

/** The space doesn't break, so that a pair stays on one line. @param {Cell} cell */
const pair = (cell) => `(${cell.row},\u00a0${cell.col})`;

/** @type {(id: string, text: string) => void} */
const write = (id, text) => say(byId(id, HTMLElement), text);

export function startFacts() {
  watch(["game", "part", "second"], () => {
    const replay = state.game.value;
    const size = replay?.puzzle.size ?? 0;
    write("partial", size > MAX_WHOLE_BOARD ? `The board is ${size} cells wide, so the view follows the head.` : "");
    if (replay?.has(state.second)) showFrame(replay, replay.frame(state.second));
    else clearFrame();
    if (replay) showTurns(replay.puzzle.turns, state.second, state.second === replay.endSecond);
    else clearTurns();
  });
}

/**
 * @param {Replay} replay
 * @param {Frame} frame
 */
function showFrame(replay, { second, length, heading, turn, body, crash }) {
  let move = String(heading);
  if (turn) move += `, then turns ${turn}`;
  if (crash) move += `, crashed into ${replay.obstacle === "wall" ? "the wall" : `its ${replay.obstacle}`}`;
  write("length", String(length));
  write("heading", `${ARROWS[heading]} ${move}`);
  const cells = body.slice(0, MAX_LISTED).map(pair);
  write("cells", cells.join(" ") + (cells.length < length ? ` and ${length - cells.length} more` : ""));
  canvas.ariaLabel = `The board at second ${second}: the head is at ${pair(body[0])}, heading ${move}`;
}

function clearFrame() {
  for (const id of ["length", "heading", "cells"]) write(id, "–");
  canvas.ariaLabel = "The board, not loaded";
}

function clearTurns() {
  listed = {};
  turnList.replaceChildren();
  write("turns-title", "Turns");
}

/**
 * @param {Turn[]} turns
 * @param {number} second
 * @param {boolean} hasCrashed
 */
function showTurns(turns, second, hasCrashed) {
  // No turn is made in the second of the crash.
  const made = turns.findLastIndex((turn) => turn.second <= (hasCrashed ? second - 1 : second)) + 1;
  if (listed.turns === turns && listed.made === made && listed.hasCrashed === hasCrashed) return;
  listed = { turns, made, hasCrashed };

  const first = Math.max(0, Math.min(made - 20, turns.length - MAX_LISTED));
  const items = turns.slice(first, first + MAX_LISTED).map((turn, offset) => {
    const [index, text] = [first + offset, `${turn.second} ${turn.direction}`];
    if (index < made) return element("li", text, "is-past");
    if (hasCrashed) return element("li", `not made: ${text}`, "is-past");
    if (index > made) return element("li", text);
    return Object.assign(element("li", `next: ${text}`), { ariaCurrent: "step" });
  });
  turnList.replaceChildren(...(items.length ? items : [element("li", "none")]));
  const isPart = items.length < turns.length;
  write("turns-title", isPart ? `Turns ${first + 1} to ${first + items.length} of ${turns.length}` : "Turns");
  turnList.scrollTop = ((items[made - first] ?? items.at(-1))?.offsetTop ?? 0) - 28;
}
