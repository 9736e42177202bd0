// A game as the API told it: one page of its trace at a time.

import { simulate } from "./api.js";
import { clamp } from "./dom.js";

/**
 * @import {Cell, Heading, Simulation, Step} from "./api.js"
 * @typedef {object} Frame What there is to show at one second.
 * @property {number} second
 * @property {number} length
 * @property {Heading} heading
 * @property {string | null} turn The one made after this second's move.
 * @property {Cell[]} body Head first. It stops short if the tail is before the page.
 * @property {Cell | null} crash
 * @property {Cell[]} apples
 * @property {Cell[]} doubtfulApples Those that may have been eaten before the page.
 */

const PAGE = 10_000;
const START = { row: 1, col: 1 };

/** @param {Cell} cell */
const key = (cell) => `${cell.row} ${cell.col}`;

export class Replay {
  /**
   * @param {string} text
   * @param {AbortSignal} signal
   */
  static async load(text, signal) {
    return new Replay(text, await simulate(text, 1, PAGE, signal));
  }

  /**
   * Whether the page around `requested` is sure to show `second` too.
   * @param {number} requested
   * @param {number} second
   */
  static sharePage(requested, second) {
    return Math.abs(second - requested) < PAGE / 2 - 1;
  }

  /** @type {Step[]} */
  #steps = [];
  /** When the page has each of the puzzle's apples eaten. @type {(number | undefined)[]} */
  #meals = [];

  /**
   * @param {string} text
   * @param {Simulation} firstPage
   */
  constructor(text, firstPage) {
    this.text = text;
    this.puzzle = firstPage.puzzle;
    this.warnings = firstPage.warnings;
    this.endSecond = firstPage.end_second;
    this.crashCell = firstPage.crash_cell;
    const lastStep = firstPage.trace[this.endSecond - 1];
    /** @type {"wall" | "body" | "tail"} */
    this.obstacle = lastStep?.event === "body" && key(lastStep.head) === key(lastStep.tail) ? "tail" : firstPage.cause;
    this.#usePage(firstPage.trace);
  }

  get isAboveOfficialSize() {
    const { size, apples, turns } = this.puzzle;
    return Math.max(size, apples.length, turns.length) > 100 || (turns.at(-1)?.second ?? 0) > 10_000;
  }

  /** The first and last second that `frame` can show. */
  get span() {
    const first = this.#steps[0].second;
    // A crash is drawn on the body of the second before, so a later page starts one step in.
    return [first === 1 ? 0 : first + 1, first + this.#steps.length - 1];
  }

  /** @param {number} second */
  has(second) {
    const [first, last] = this.span;
    return first <= second && second <= last;
  }

  /**
   * @param {number} second
   * @param {AbortSignal} signal
   */
  async loadPageAround(second, signal) {
    const from = clamp(second - PAGE / 2, 1, this.endSecond - PAGE + 1);
    this.#usePage((await simulate(this.text, from, PAGE, signal)).trace);
  }

  /**
   * @param {number} second
   * @returns {Frame}
   */
  frame(second) {
    const first = this.#steps[0].second;
    /** @type {Step | undefined} */
    const step = this.#steps[second - first];
    const { length = 1, heading = "right", turn = null } = step ?? {};
    const crash = second === this.endSecond ? this.crashCell : null;

    // The body is where the head has just been.
    const headSecond = crash ? second - 1 : second;
    const body = [];
    for (let then = headSecond; then > headSecond - length; then--) {
      const cell = then === 0 ? START : this.#steps[then - first]?.head;
      if (!cell) break;
      body.push(cell);
    }

    const unseen = first === 1 ? Infinity : 0;
    const apples = this.puzzle.apples.filter((_, index) => (this.#meals[index] ?? unseen) > second);
    const doubtfulApples = first === 1 ? [] : this.puzzle.apples.filter((_, index) => !this.#meals[index]);
    return { second, length, heading, turn, body, crash, apples, doubtfulApples };
  }

  /** @param {Step[]} steps */
  #usePage(steps) {
    const eaten = steps.filter((step) => step.event === "apple");
    const meals = new Map(eaten.map((step) => [key(step.head), step.second]));
    this.#steps = steps;
    this.#meals = this.puzzle.apples.map((apple) => meals.get(key(apple)));
  }
}
