// Draws the current second on the canvas.

import { byId, clamp } from "./dom.js";
import { state, update, watch } from "./state.js";

/**
 * @import {Cell} from "./api.js"
 * @import {Frame} from "./replay.js"
 */

/** A larger board is shown through a window that follows the head. */
export const MAX_WHOLE_BOARD = 100;
const WINDOW = 20;
const WALL = 12;
/** In pixels. Below this, the head is drawn larger than its cell. */
const FINE_CELL = 10;
const ANGLES = { right: 0, down: Math.PI / 2, left: Math.PI, up: -Math.PI / 2 };

export const canvas = byId("board", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const style = getComputedStyle(canvas);

/** @param {string} name */
const colour = (name) => style.getPropertyValue(`--${name}`);

/** Which cells are in sight, and where they are on the canvas. */
class View {
  /**
   * @param {number} size
   * @param {Cell} head
   */
  constructor(size, head) {
    this.size = size;
    this.count = size > MAX_WHOLE_BOARD || state.isCloseView ? Math.min(size, WINDOW) : size;
    this.top = clamp(head.row - WINDOW / 2, 1, size - this.count + 1);
    this.left = clamp(head.col - WINDOW / 2, 1, size - this.count + 1);
    this.x0 = 6 + 7 * String(this.top + this.count - 1).length + WALL;
    this.y0 = 18 + WALL;
    this.side = canvas.clientWidth - Math.max(this.x0, this.y0) - WALL - 4;
    this.cell = this.side / this.count;
  }

  /**
   * A cell's centre. One that is off the board is put in the wall.
   * @param {Cell} cell
   * @returns {[number, number]}
   */
  centre({ row, col }) {
    /** @type {(line: number, first: number) => number} */
    const along = (line, first) => clamp((line - first + 0.5) * this.cell, -WALL / 2, this.side + WALL / 2);
    return [this.x0 + along(col, this.left), this.y0 + along(row, this.top)];
  }

  /** @param {Cell} cell */
  shows({ row, col }) {
    return row >= this.top && row < this.top + this.count && col >= this.left && col < this.left + this.count;
  }
}

export function startBoard() {
  const closeView = byId("close-view", HTMLInputElement);
  closeView.addEventListener("change", () => update({ isCloseView: closeView.checked }));
  const draw = () => {
    const replay = state.game.value;
    // The last picture stays, faded, so that the page doesn't flash at every key.
    canvas.classList.toggle("is-stale", !replay?.has(state.second));
    if (!replay) return;
    const { size } = replay.puzzle;
    byId("close-view-label", HTMLElement).hidden = size <= WINDOW || size > MAX_WHOLE_BOARD;
    if (replay.has(state.second)) drawBoard(size, replay.frame(state.second));
  };
  watch(["game", "part", "second", "isCloseView"], draw);
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

/**
 * @param {number} size
 * @param {Frame} frame
 */
function drawBoard(size, frame) {
  const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientWidth);
  pen.lineCap = pen.lineJoin = "round";

  const view = new View(size, frame.body[0]);
  drawGround(view);
  drawNumbers(view);
  drawApples(view, frame.apples);
  drawSnake(view, frame);
  if (frame.crash) drawCrash(view, frame.crash);
  drawHead(view, frame);
}

/** @param {View} view */
function drawGround({ size, count, top, left, x0, y0, side, cell }) {
  // A wall is drawn only where the board really ends.
  const [above, before, below, after] = [top === 1, left === 1, top + count > size, left + count > size].map(
    (isEdge) => (isEdge ? WALL : 0),
  );
  pen.fillStyle = colour("wall");
  pen.beginPath();
  pen.roundRect(x0 - before, y0 - above, side + before + after, side + above + below, 5);
  pen.fill();

  pen.fillStyle = colour("ground");
  pen.fillRect(x0, y0, side, side);
  // Tiny cells would shimmer, so they are checkered in blocks of ten.
  const block = cell < 8 ? 10 : 1;
  pen.fillStyle = colour("ground-alt");
  for (let row = 0; row < count; row += block) {
    for (let col = ((row / block + top + left + 1) % 2) * block; col < count; col += 2 * block) {
      const [width, height] = [col, row].map((line) => Math.min(block, count - line) * cell);
      pen.fillRect(x0 + col * cell, y0 + row * cell, width, height);
    }
  }
}

/** @param {View} view */
function drawNumbers(view) {
  pen.font = `11px ${colour("mono")}`;
  pen.fillStyle = colour("muted");
  pen.textBaseline = "middle";
  /** @type {(first: number, room: number) => number[]} */
  const labelled = (first, room) => {
    const every = [1, 2, 5, 10].find((lines) => lines * view.cell >= room) ?? 20;
    const lines = Array.from({ length: view.count }, (_, index) => first + index);
    return lines.filter((line) => line % every === 0 || (line === 1 && every > 2));
  };

  pen.textAlign = "right";
  for (const row of labelled(view.top, 16)) {
    pen.fillText(String(row), view.x0 - WALL - 4, view.centre({ row, col: 1 })[1]);
  }
  pen.textAlign = "center";
  const width = 7 * String(view.left + view.count - 1).length;
  for (const col of labelled(view.left, width * 1.4 + 3)) {
    const x = clamp(view.centre({ row: 1, col })[0], width / 2, canvas.clientWidth - width / 2);
    pen.fillText(String(col), x, 9);
  }
}

/**
 * @param {View} view
 * @param {Cell[]} apples
 */
function drawApples(view, apples) {
  const radius = Math.max(view.cell * 0.25, Math.min(view.cell / 2, 3));
  pen.fillStyle = pen.strokeStyle = colour("apple");
  pen.lineWidth = Math.max(radius / 4, 0.8);
  for (const apple of apples.filter((cell) => view.shows(cell))) {
    const [x, y] = view.centre(apple);
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.moveTo(x, y - radius);
    pen.lineTo(x + radius * 0.3, y - radius * 1.5);
    pen.stroke();
  }
}

/**
 * @param {View} view
 * @param {Frame} frame
 */
function drawSnake(view, { body, length, crash }) {
  pen.strokeStyle = colour("body");
  pen.lineWidth = Math.max(view.cell * 0.56, Math.min(view.cell * 0.8, 3));
  pen.beginPath();
  for (const [index, cell] of body.entries()) {
    const ahead = body[index - 1];
    if (ahead && view.shows(ahead) && view.shows(cell)) pen.lineTo(...view.centre(cell));
    else pen.moveTo(...view.centre(cell));
  }
  pen.stroke();

  // The two ends stay large enough to tell apart on the finest board.
  const tail = body[length - 1];
  if (length > 1 && view.shows(tail)) {
    const isBitten = crash?.row === tail.row && crash.col === tail.col;
    const diamond = isBitten ? [] : [[0.6, 0], [0, 0.6], [-0.6, 0], [0, -0.6]];
    drawBadge(view.centre(tail), Math.max(view.cell * 0.33, 4.5), "body", 0, diamond);
  }
}

/**
 * @param {View} view
 * @param {Frame} frame
 */
function drawHead(view, { body, heading, crash }) {
  const arrow = [[0.6, 0], [-0.35, 0.5], [-0.35, -0.5]];
  const [centre, radius] = [view.centre(body[0]), Math.max(view.cell * 0.4, 6)];
  // On a fine board the head lies on the cross, which is as dark as it is.
  if (crash && view.cell < FINE_CELL) drawBadge(centre, radius + 1.5, "ground", 0, []);
  drawBadge(centre, radius, "head", ANGLES[heading], arrow);
}

/**
 * A disc with a shape on it.
 * @param {[number, number]} centre
 * @param {number} radius
 * @param {string} fill
 * @param {number} angle
 * @param {number[][]} corners
 */
function drawBadge(centre, radius, fill, angle, corners) {
  pen.save();
  pen.translate(...centre);
  pen.rotate(angle);
  pen.fillStyle = colour(fill);
  pen.beginPath();
  pen.arc(0, 0, radius, 0, 2 * Math.PI);
  pen.fill();
  pen.fillStyle = colour("ground");
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x * radius, y * radius);
  pen.fill();
  pen.restore();
}

/**
 * @param {View} view
 * @param {Cell} cell
 */
function drawCrash(view, cell) {
  const [x, y] = view.centre(cell);
  // On a fine board the head covers the cross's centre, so its arms have to reach further.
  const reach = view.cell < FINE_CELL ? 12 : clamp(view.cell * 0.3, 4, view.shows(cell) ? 40 : 6);
  pen.beginPath();
  for (const slope of [1, -1]) {
    pen.moveTo(x - reach, y - reach * slope);
    pen.lineTo(x + reach, y + reach * slope);
  }
  for (const [name, extra] of /** @type {const} */ ([["ground", 3], ["crash", 0]])) {
    pen.strokeStyle = colour(name);
    pen.lineWidth = Math.max(reach / 4, 2.5) + extra;
    pen.stroke();
  }
}
