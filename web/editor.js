// The puzzle's text: samples, dropped files, line numbers, and the reader's remarks.

import { byId, element, say } from "./dom.js";

/** @import {Remark} from "./api.js" */

export const SAMPLES = [
  "6\n3\n3 4\n2 5\n5 3\n3\n3 D\n15 L\n17 D\n",
  "10\n4\n1 2\n1 3\n1 4\n1 5\n4\n8 D\n10 D\n11 D\n13 L\n",
  "10\n5\n1 5\n1 3\n1 2\n1 6\n1 7\n4\n8 D\n10 D\n11 D\n13 L\n",
];
const TYPING_PAUSE_MS = 300;

const field = byId("puzzle", HTMLTextAreaElement);
const gutter = byId("gutter", HTMLElement);
const marker = byId("marked-line", HTMLElement);
const lineHeight = parseFloat(getComputedStyle(field).lineHeight);
let lineCount = 1;
let markedLine = 0;

/** @param {(text: string) => void} onChange */
export function watchEditor(onChange) {
  let timer = 0;
  field.addEventListener("input", () => {
    countLines();
    clearTimeout(timer);
    timer = setTimeout(() => onChange(field.value), TYPING_PAUSE_MS);
  });
  field.addEventListener("scroll", placeGutter);

  /** @param {string} text */
  const replace = (text) => {
    clearTimeout(timer);
    setText(text);
    onChange(field.value);
  };
  for (const [index, sample] of SAMPLES.entries()) {
    const button = element("button", `Sample ${index + 1}`);
    button.addEventListener("click", () => replace(sample));
    byId("samples", HTMLElement).append(button);
  }
  watchDrops(replace);
}

/** @param {string} text */
export function setText(text) {
  field.value = text;
  field.scrollTop = 0;
  countLines();
}

/**
 * @param {Remark | null} error
 * @param {Remark[]} warnings
 */
export function showRemarks(error, warnings) {
  say(byId("puzzle-error", HTMLElement), error ? `Error: ${error.detail}` : "");
  field.ariaInvalid = String(error !== null);
  const items = warnings.map(({ line, pointer, detail }) =>
    element("li", `Warning: ${line ? `line ${line}` : pointer}: ${detail}`, "notice"),
  );
  byId("warnings", HTMLElement).replaceChildren(...items);

  // A text with `\n` escapes has more lines for the reader than for the field.
  markedLine = Math.min(error?.line ?? 0, lineCount);
  marker.hidden = markedLine === 0;
  marker.dataset.line = String(markedLine);
  const offset = (markedLine - 1) * lineHeight - field.scrollTop;
  if (markedLine && (offset < 0 || offset > field.clientHeight - lineHeight)) {
    field.scrollTop += offset - field.clientHeight / 2;
  }
  placeGutter();
}

function countLines() {
  lineCount = field.value.split("\n").length;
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

/** @param {(text: string) => void} onDrop */
function watchDrops(onDrop) {
  /** @param {boolean} isOver */
  const highlight = (isOver) => document.body.classList.toggle("is-dropping", isOver);
  document.addEventListener("dragover", (event) => {
    if (highlight(event.dataTransfer?.types.includes("Files") ?? false)) event.preventDefault();
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", async (event) => {
    highlight(false);
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    const bytes = new Uint8Array(await file.arrayBuffer());
    const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
    onDrop(new TextDecoder(encoding).decode(bytes));
  });
}
