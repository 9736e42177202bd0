// Time: play, pause, step and scrub, by mouse and by keyboard.

import { seek } from "./actions.js";
import { byId, clamp } from "./dom.js";
import { state, update, watch } from "./state.js";

const scrub = byId("scrub", HTMLInputElement);
const secondField = byId("second", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);
let animation = 0;
/** The field is not rewritten in answer to its own keys, which would move the caret. */
let isSeekingFromField = false;

const endSecond = () => state.game.value?.endSecond ?? 0;

/** @type {{button?: string, keys: string[], act: () => void}[]} */
const ACTIONS = [
  { button: "play", keys: [" "], act: togglePlay },
  { button: "back", keys: ["ArrowLeft"], act: () => seek(state.second - 1) },
  { button: "forward", keys: ["ArrowRight"], act: () => seek(state.second + 1) },
  { button: "to-start", keys: ["Home"], act: () => seek(0) },
  { button: "to-end", keys: ["End"], act: () => seek(endSecond()) },
  { keys: ["+", "="], act: () => changeSpeed(1) },
  { keys: ["-"], act: () => changeSpeed(-1) },
];

const TEXT_FIELDS = "textarea, input:not([type=range], [type=checkbox])";
const LISTS = ["select", "#cells", "#turns"];
/**
 * Someone who came to one of these by keyboard needs the key to use it.
 * @type {Record<string, string[] | undefined>}
 */
const KEY_OWNERS = { " ": ["button", "select", "summary", "[type=checkbox]"], Home: LISTS, End: LISTS };

export function startPlayer() {
  for (const { button, act } of ACTIONS) {
    if (button) byId(button, HTMLButtonElement).addEventListener("click", act);
  }
  scrub.addEventListener("input", () => seek(Number(scrub.value)));
  startSecondField();
  document.addEventListener("keydown", onKey);
  returnFocusAfterPointing();
  watch(["game", "second", "isPlaying"], drawControls);
}

function startSecondField() {
  secondField.addEventListener("focus", () => update({ isPlaying: false }));
  secondField.addEventListener("click", () => secondField.select());
  secondField.addEventListener("input", () => {
    if (secondField.value === "") return;
    isSeekingFromField = true;
    seek(Math.floor(secondField.valueAsNumber));
    isSeekingFromField = false;
  });
  secondField.addEventListener("blur", drawControls);
  secondField.addEventListener("keydown", (event) => {
    if (event.key === "Enter") focusGame();
  });
}

/** There, every key of the player works. */
function focusGame() {
  byId("game", HTMLElement).focus({ preventScroll: true });
}

function drawControls() {
  byId("controls", HTMLFieldSetElement).disabled = secondField.disabled = !state.game.value;
  byId("play", HTMLButtonElement).textContent = state.isPlaying ? "Pause" : "Play";
  scrub.max = secondField.max = String(endSecond());
  scrub.value = String(state.second);
  secondField.style.setProperty("--digits", String(secondField.max.length));
  if (!isSeekingFromField) secondField.value = String(state.second);
}

function togglePlay() {
  cancelAnimationFrame(animation);
  if (state.isPlaying) return update({ isPlaying: false });
  seek(state.second === endSecond() ? 0 : state.second, true);

  let [previous, secondsDue] = [performance.now(), 0];
  const tick = () => {
    const isShown = state.game.value?.has(state.second);
    if (!isShown && state.part.failure) update({ isPlaying: false });
    if (!state.isPlaying) return;
    const now = performance.now();
    // Time in a hidden tab, or waiting for a part, doesn't count.
    if (isShown) secondsDue += (Math.min(now - previous, 250) / 1000) * Number(speed.value);
    previous = now;
    if (secondsDue >= 1) seek(state.second + Math.floor(secondsDue), true);
    secondsDue %= 1;
    animation = requestAnimationFrame(tick);
  };
  tick();
}

/** @param {number} by */
function changeSpeed(by) {
  speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const action = ACTIONS.find(({ keys }) => keys.includes(event.key));
  const owners = [TEXT_FIELDS, ...(KEY_OWNERS[event.key] ?? [])].join();
  const isTaken = event.target instanceof Element && event.target.matches(owners);
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (state.game.value) action.act();
}

/** A control that was used with a pointer would otherwise keep the focus, and take Space. */
function returnFocusAfterPointing() {
  let isPointing = false;
  document.addEventListener("pointerdown", () => (isPointing = true));
  document.addEventListener("keydown", () => (isPointing = false));
  /** @type {(controls: string) => (event: Event) => void} */
  const release = (controls) => (event) => {
    const isControl = event.target instanceof Element && event.target.closest(controls);
    if (isPointing && isControl) focusGame();
  };
  document.addEventListener("click", release("button, [type=checkbox]"));
  document.addEventListener("change", release("select"));
}
