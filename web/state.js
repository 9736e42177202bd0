// The page's one state. Events change it with `update`, and each part of the page draws from it.

/**
 * @import {Failure, Judgement} from "./api.js"
 * @import {Replay} from "./replay.js"
 */

/**
 * @template T
 * @typedef {{isLoading?: boolean, value?: T, failure?: Failure}} Request It is empty until it is made.
 */

/**
 * @typedef {object} State
 * @property {string} text The editor's. The three requests always belong to this text.
 * @property {Request<Replay>} game
 * @property {Request<void>} part A further part of the game's trace.
 * @property {Request<Judgement>} verdict
 * @property {string} tokenPrompt It is empty unless the server has asked for a token, and has let no request in since.
 * @property {string} output
 * @property {number} second
 * @property {boolean} isPlaying
 * @property {boolean} isCloseView
 */

/** @type {State} */
const current = {
  text: "",
  game: {},
  part: {},
  verdict: {},
  tokenPrompt: "",
  output: "",
  second: 0,
  isPlaying: false,
  isCloseView: false,
};
/** @type {Readonly<State>} */
export const state = current;

/** @type {{keys: (keyof State)[], draw: () => void}[]} */
const watchers = [];

/**
 * Calls `draw` after every update of one of `keys`.
 * @param {(keyof State)[]} keys
 * @param {() => void} draw
 */
export function watch(keys, draw) {
  watchers.push({ keys, draw });
}

/** @param {Partial<State>} changes */
export function update(changes) {
  Object.assign(current, changes);
  for (const { keys, draw } of watchers) {
    if (keys.some((key) => key in changes)) draw();
  }
}
