// Time: play, pause, step and scrub, by mouse and by keyboard.

import { canvas, drawBoard } from "./board.js";
import { byId, clamp } from "./dom.js";
import { showFacts } from "./facts.js";

/** @import {Replay} from "./replay.js" */

const scrub = byId("scrub", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);
const playButton = byId("play", HTMLButtonElement);

export class Player {
  /** @type {Replay | null} */
  replay = null;
  second = 0;
  #animation = 0;
  #isFetching = false;
  #onRest;
  #onError;

  /**
   * @param {() => void} onRest Called whenever the replay comes to rest on a second.
   * @param {(error: unknown) => void} onError
   */
  constructor(onRest, onError) {
    this.#onRest = onRest;
    this.#onError = onError;
    this.#bindControls();
    new ResizeObserver(() => this.#draw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /**
   * @param {Replay | null} replay
   * @param {number} second
   */
  load(replay, second) {
    this.replay = replay;
    byId("controls", HTMLFieldSetElement).disabled = !replay;
    document.body.classList.toggle("is-stale", !replay);
    scrub.max = String(this.#end);
    this.seek(second);
  }

  /** @param {number} second */
  seek(second) {
    cancelAnimationFrame(this.#animation);
    this.#animation = 0;
    playButton.textContent = "Play";
    this.#moveTo(second);
    this.#onRest();
  }

  get #end() {
    return this.replay?.lastStep.second ?? 0;
  }

  #togglePlay() {
    if (this.#animation) return this.seek(this.second);
    if (this.second === this.#end) this.#moveTo(0);
    playButton.textContent = "Pause";
    let [then, owed] = [performance.now(), 0];
    const tick = () => {
      const now = performance.now();
      // Time in a hidden tab, or waiting for a page, doesn't count.
      if (!this.#isFetching) owed += (Math.min(now - then, 250) / 1000) * Number(speed.value);
      then = now;
      if (owed >= 1) this.#moveTo(this.second + Math.floor(owed));
      owed %= 1;
      if (this.second === this.#end) this.seek(this.second);
      else this.#animation = requestAnimationFrame(tick);
    };
    tick();
  }

  /** @param {number} second */
  #moveTo(second) {
    this.second = clamp(second, 0, this.#end);
    scrub.value = String(this.second);
    this.#draw();
  }

  #draw() {
    const replay = this.replay;
    if (replay?.has(this.second)) {
      const frame = replay.frame(this.second);
      drawBoard(replay.puzzle.size, frame);
      showFacts(replay, frame);
    } else if (replay && !this.#isFetching) {
      this.#isFetching = true;
      replay
        .fetchPageAround(this.second)
        .finally(() => (this.#isFetching = false))
        .then(() => this.#draw(), this.#onError);
    }
  }

  #bindControls() {
    /** @type {(by: number) => void} */
    const changeSpeed = (by) => {
      speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
    };
    /** @type {{button?: string, keys: string[], act: () => void}[]} */
    const actions = [
      { button: "play", keys: [" "], act: () => this.#togglePlay() },
      { button: "back", keys: ["ArrowLeft"], act: () => this.seek(this.second - 1) },
      { button: "forward", keys: ["ArrowRight"], act: () => this.seek(this.second + 1) },
      { button: "to-start", keys: ["Home"], act: () => this.seek(0) },
      { button: "to-end", keys: ["End"], act: () => this.seek(this.#end) },
      { keys: ["+", "="], act: () => changeSpeed(1) },
      { keys: ["-"], act: () => changeSpeed(-1) },
    ];
    for (const { button, act } of actions) {
      if (button) byId(button, HTMLButtonElement).addEventListener("click", act);
    }
    scrub.addEventListener("input", () => this.seek(Number(scrub.value)));

    document.addEventListener("keydown", (event) => {
      const action = actions.find(({ keys }) => keys.includes(event.key));
      const owners = `textarea, select, input:not(#scrub)${event.key === " " ? ", button" : ""}`;
      const isTaken = event.target instanceof Element && event.target.matches(owners);
      if (!action || !this.replay || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action.act();
    });
  }
}
