// The puzzle's text: samples, line numbers, and the reader's remarks.

import { setPuzzle } from "./actions.js";
import { startNewEntry } from "./address.js";
import { byId, element, revealGame, say } from "./dom.js";
import { watchDrops } from "./drop.js";
import { describeRemark } from "./remarks.js";
import { state, watch } from "./state.js";

export const SAMPLES = [
  "6\n3\n3 4\n2 5\n5 3\n3\n3 D\n15 L\n17 D\n",
  "10\n4\n1 2\n1 3\n1 4\n1 5\n4\n8 D\n10 D\n11 D\n13 L\n",
  "10\n5\n1 5\n1 3\n1 2\n1 6\n1 7\n4\n8 D\n10 D\n11 D\n13 L\n",
];
const TYPING_PAUSE_MS = 300;
/** Browsers take seconds to record a longer edit for undo. Back still restores the text. */
const MAX_UNDOABLE_LENGTH = 20_000;

const field = byId("puzzle", HTMLTextAreaElement);
const gutter = byId("gutter", HTMLElement);
const marker = byId("marked-line", HTMLElement);
const lineHeight = parseFloat(getComputedStyle(field).lineHeight);
let lineCount = 1;
let markedLine = 0;
/** Whether the latest edit was a key, and not a paste. */
let isTyping = false;

export function startEditor() {
  field.addEventListener("beforeinput", ({ inputType, data }) => {
    isTyping = !inputType.startsWith("insertFrom") && !data?.includes("\n");
  });
  field.addEventListener("input", () => setPuzzle(field.value, { delayMs: TYPING_PAUSE_MS }));
  field.addEventListener("scroll", placeGutter);
  new ResizeObserver(placeGutter).observe(field);
  for (const [index, sample] of SAMPLES.entries()) {
    const button = element("button", `Sample ${index + 1}`);
    button.addEventListener("click", () => {
      replaceText(sample);
      revealGame("ending");
    });
    byId("samples", HTMLElement).append(button);
  }
  watchDrops(replaceText);
  watch(["text"], drawText);
  watch(["game"], drawRemarks);
}

/**
 * Replaces the puzzle so that both Back and undo bring the old one back.
 * @param {string} text
 */
function replaceText(text) {
  if (text !== state.text) {
    startNewEntry();
    if (Math.max(text.length, state.text.length) <= MAX_UNDOABLE_LENGTH) insertAsEdit(text);
  }
  setPuzzle(text);
  field.scrollTop = 0;
}

/**
 * `execCommand` is the only edit that enters the browser's undo history, and it needs the focus.
 * @param {string} text
 */
function insertAsEdit(text) {
  const focused = document.activeElement;
  // This keeps a phone's keyboard closed.
  field.inputMode = "none";
  field.focus({ preventScroll: true });
  field.select();
  document.execCommand("insertText", false, text);
  field.blur();
  field.inputMode = "";
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

function drawText() {
  if (field.value !== state.text) field.value = state.text;
  lineCount = field.value.split("\n").length;
}

function drawRemarks() {
  const fault = state.game.failure?.puzzleFault;
  const error = fault && describeRemark(fault, state.text);
  say(byId("puzzle-error", HTMLElement), error ? `Error: ${error.message}` : "");
  field.ariaInvalid = String(error !== undefined);
  const warnings = (state.game.value?.warnings ?? []).map((warning) => describeRemark(warning, state.text));
  const items = warnings.map(({ message }) => element("li", `Warning: ${message}`, "notice"));
  byId("warnings", HTMLElement).replaceChildren(...items);

  markedLine = error?.line ?? 0;
  marker.hidden = markedLine === 0;
  const offset = (markedLine - 1) * lineHeight - field.scrollTop;
  const isOutOfSight = offset < 0 || offset > field.clientHeight - lineHeight;
  // Someone who is typing has to keep the caret in sight.
  const needsCaret = isTyping && document.activeElement === field;
  if (markedLine && isOutOfSight && !needsCaret) {
    field.scrollTop += offset - field.clientHeight / 2;
  }
  placeGutter();
}

/** Only the visible lines are numbered, since a puzzle may have 200,000. */
function placeGutter() {
  const above = Math.floor(field.scrollTop / lineHeight);
  const length = Math.min(lineCount - above, Math.ceil(field.clientHeight / lineHeight) + 1);
  gutter.textContent = Array.from({ length }, (_, index) => above + index + 1).join("\n");
  gutter.style.top = `${above * lineHeight - field.scrollTop}px`;
  marker.style.top = `${(markedLine - 1) * lineHeight - field.scrollTop}px`;
}
