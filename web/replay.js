// A game as the API told it. Its trace is fetched in small parts, as they are needed.

import { simulate } from "./api.js";
import { Path } from "./path.js";

/**
 * @import {Cell, Heading, Simulation, Step} from "./api.js"
 * @typedef {object} Frame What there is to show at one second.
 * @property {number} second
 * @property {number} length
 * @property {Heading} heading
 * @property {string | null} turn The one made after this second's move.
 * @property {Cell[]} body Head first.
 * @property {Cell | null} crash
 * @property {Cell[]} apples
 */

/** About 30 kB, which even a slow link brings within a second. */
const PART_STEPS = 250;
const MAX_KEPT_PARTS = 200;

/** The number of the part that shows `second`. @param {number} second */
const partOf = (second) => Math.floor(Math.max(second - 1, 0) / PART_STEPS);

export class Replay {
  /**
   * @param {string} text
   * @param {AbortSignal} signal
   */
  static async load(text, signal) {
    return new Replay(text, await simulate(text, 1, PART_STEPS, signal));
  }

  /** By number. @type {Map<number, Step[]>} */
  #parts = new Map();
  #path;
  /** When each apple is eaten, if it is. */
  #meals;

  /**
   * @param {string} text
   * @param {Simulation} simulation
   */
  constructor(text, { puzzle, warnings, end_second, cause, crash_cell, length, trace }) {
    this.text = text;
    this.puzzle = puzzle;
    this.warnings = warnings;
    this.endSecond = end_second;
    this.crashCell = crash_cell;
    this.#parts.set(0, trace);
    this.#path = new Path(puzzle, end_second);
    this.#meals = this.#path.firstVisits(puzzle.apples);

    const tail = this.#path.headAt(end_second - length);
    const hitsTail = tail.row === crash_cell.row && tail.col === crash_cell.col;
    /** @type {"wall" | "body" | "tail"} */
    this.obstacle = hitsTail ? "tail" : cause;
  }

  get isAboveOfficialSize() {
    const { size, apples, turns } = this.puzzle;
    return Math.max(size, apples.length, turns.length) > 100 || (turns.at(-1)?.second ?? 0) > 10_000;
  }

  /** @param {number} second */
  has(second) {
    return second <= this.endSecond && this.#parts.has(partOf(second));
  }

  /**
   * The part to fetch next, if any. Play also needs the one after the present one.
   * @param {number} second
   * @param {boolean} isPlaying
   */
  missingPart(second, isPlaying) {
    const needed = isPlaying ? [second, Math.min(second + PART_STEPS, this.endSecond)] : [second];
    return needed.map(partOf).find((part) => !this.#parts.has(part));
  }

  /**
   * @param {number} part
   * @param {AbortSignal} signal
   */
  async loadPart(part, signal) {
    const { trace } = await simulate(this.text, part * PART_STEPS + 1, PART_STEPS, signal);
    if (this.#parts.size === MAX_KEPT_PARTS) {
      const byDistance = [...this.#parts.keys()].sort((a, b) => Math.abs(b - part) - Math.abs(a - part));
      this.#parts.delete(byDistance[0]);
    }
    this.#parts.set(part, trace);
  }

  /**
   * @param {number} second
   * @returns {Frame}
   */
  frame(second) {
    // Second 0 has no step.
    const step = this.#parts.get(partOf(second))?.find((candidate) => candidate.second === second);
    const { length = 1, heading = "right", turn = null } = step ?? {};
    const crash = second === this.endSecond ? this.crashCell : null;

    // The body is where the head has just been. In the second of the crash it does not move.
    const headSecond = crash ? second - 1 : second;
    const body = Array.from({ length }, (_, behind) => this.#path.headAt(headSecond - behind));
    const apples = this.puzzle.apples.filter((apple) => (this.#meals.get(apple) ?? Infinity) > second);
    return { second, length, heading, turn, body, crash, apples };
  }
}
