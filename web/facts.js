// Everything that is said in words about the game and the current second.

import { LARGEST_WHOLE_BOARD, canvas } from "./board.js";
import { byId, element, say } from "./dom.js";

/**
 * @import {Cell, Step, Turn} from "./api.js"
 * @import {Frame, Replay} from "./replay.js"
 */

/** Enough for any official game. */
const MOST_LISTED = 101;
const ARROWS = { right: "→", down: "↓", left: "←", up: "↑" };

const turnList = byId("turns", HTMLOListElement);
/** What the list of turns was last built from. @type {{turns?: Turn[], next?: number}} */
let listed = {};

/** The space doesn't break, so that a pair stays on one line. @param {Cell} cell */
const pair = (cell) => `(${cell.row},\u00a0${cell.col})`;

/** @type {(id: string, text: string) => void} */
const write = (id, text) => say(byId(id, HTMLElement), text);

/** @param {Step} last */
export function describeEnding({ second, head, tail, event }) {
  const part = pair(head) === pair(tail) ? "tail" : "body";
  const deed = event === "wall" ? "hit the wall" : `entered its own ${part}`;
  return `second ${second}: the head ${deed} at (${head.row}, ${head.col})`;
}

/**
 * @param {Replay} replay
 * @param {Frame} frame
 */
export function showFacts(replay, { second, length, heading, body, crash }) {
  write("second", String(second));
  write("length", String(length));
  write("heading", `${ARROWS[heading]} ${heading}`);
  const cells = body.slice(0, MOST_LISTED).map(pair);
  write("cells", cells.join(" ") + (cells.length < length ? ` and ${length - cells.length} more` : ""));
  write("partial", describeLimits(replay));
  // No turn is made in the second of the crash.
  showTurns(replay.puzzle.turns, crash ? second - 1 : second);
  canvas.ariaLabel = `The board at second ${second}: the head is at ${pair(body[0])}, heading ${heading}`;
}

/** @param {Replay} replay */
function describeLimits({ puzzle, span: [first, last], lastStep }) {
  const sentences = [];
  if (puzzle.size > LARGEST_WHOLE_BOARD) {
    sentences.push(`The board is ${puzzle.size} cells wide, so the view follows the head.`);
  }
  if (first > 0 || last < lastStep.second) {
    sentences.push(`Only part of the game is loaded: seconds ${first} to ${last}.`);
  }
  if (first > 0) sentences.push("Body from before that is not drawn, and a hollow apple may be gone.");
  return sentences.join(" ");
}

/**
 * @param {Turn[]} turns
 * @param {number} second
 */
function showTurns(turns, second) {
  const found = turns.findIndex((turn) => turn.second > second);
  const next = found < 0 ? turns.length : found;
  if (listed.turns === turns && listed.next === next) return;
  listed = { turns, next };

  const first = Math.max(0, Math.min(next - 20, turns.length - MOST_LISTED));
  const items = turns.slice(first, first + MOST_LISTED).map((turn, offset) => {
    const [index, text] = [first + offset, `${turn.second} ${turn.direction}`];
    if (index !== next) return element("li", text, index < next ? "is-past" : "");
    return Object.assign(element("li", `next: ${text}`), { ariaCurrent: "step" });
  });
  turnList.replaceChildren(...(items.length ? items : [element("li", "none")]));
  write("turns-title", items.length < turns.length ? `Turns ${first + 1} to ${first + items.length} of ${turns.length}` : "Turns");
  turnList.scrollTop = ((items[next - first] ?? items.at(-1))?.offsetTop ?? 0) - 28;
}
