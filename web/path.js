// Where the head goes, which the turns alone decide. With it, one step of the trace is enough to draw
// the whole body and the apples that are left.

/**
 * @import {Cell, Puzzle} from "./api.js"
 * @typedef {{start: number, end: number, from: Cell, down: number, right: number}} Leg
 *   The head is on `from` after second `start`, and goes straight on through second `end`.
 */

/**
 * The index of the first item that passes `test`. All that fail it have to come first.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} test
 */
function firstIndex(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @type {(leg: Leg, second: number) => Cell} */
const cellOn = ({ start, from, down, right }, second) => ({
  row: from.row + down * (second - start),
  col: from.col + right * (second - start),
});

export class Path {
  /** @type {Leg[]} */
  #legs = [];

  /**
   * @param {Puzzle} puzzle
   * @param {number} endSecond
   */
  constructor({ turns }, endSecond) {
    let leg = { start: 0, end: endSecond, from: { row: 1, col: 1 }, down: 0, right: 1 };
    for (const { second, direction } of turns.filter((turn) => turn.second < endSecond)) {
      this.#legs.push({ ...leg, end: second });
      const [down, right] = direction === "D" ? [leg.right, -leg.down] : [-leg.right, leg.down];
      leg = { start: second, end: endSecond, from: cellOn(leg, second), down, right };
    }
    this.#legs.push(leg);
  }

  /** @param {number} second */
  headAt(second) {
    return cellOn(this.#legs[firstIndex(this.#legs, (leg) => leg.end >= second)], second);
  }

  /**
   * The second at which the head first enters each of `cells` that it ever does.
   * @param {Cell[]} cells
   */
  firstVisits(cells) {
    const [rows, columns] = [linesOf(cells, "row", "col"), linesOf(cells, "col", "row")];
    /** @type {Map<Cell, number>} */
    const visits = new Map();
    for (const leg of this.#legs) {
      const along = leg.right ? "col" : "row";
      const line = (leg.right ? rows.get(leg.from.row) : columns.get(leg.from.col)) ?? [];
      const ends = [leg.from[along], cellOn(leg, leg.end)[along]];
      const first = firstIndex(line, (cell) => cell[along] >= Math.min(...ends));
      const after = firstIndex(line, (cell) => cell[along] > Math.max(...ends));
      // Taking them out keeps a game of many laps from passing them again and again.
      for (const cell of line.splice(first, after - first)) {
        if (!visits.has(cell)) visits.set(cell, leg.start + Math.abs(cell[along] - leg.from[along]));
      }
    }
    return visits;
  }
}

/**
 * The cells of each row or column, in order.
 * @param {Cell[]} cells
 * @param {keyof Cell} line
 * @param {keyof Cell} along
 */
function linesOf(cells, line, along) {
  /** @type {Map<number, Cell[]>} */
  const lines = new Map(cells.map((cell) => [cell[line], []]));
  for (const cell of cells.toSorted((a, b) => a[along] - b[along])) lines.get(cell[line])?.push(cell);
  return lines;
}
