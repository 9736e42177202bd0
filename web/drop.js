// Reads a file that is dropped on the page.

import { byId, say } from "./dom.js";
import { watch } from "./state.js";

/** Far more than the largest puzzle that can be played. */
const MAX_MEBIBYTES = 64;

/** @param {(text: string) => void} onText */
export function watchDrops(onText) {
  const notice = byId("drop-error", HTMLElement);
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
    const isFolder = event.dataTransfer.items[0]?.webkitGetAsEntry()?.isDirectory;
    const { text, fault } = isFolder ? { fault: "is a folder" } : await read(file);
    if (text !== undefined) return onText(text);
    say(notice, `“${file.name}” ${fault}. Drop a text file with one puzzle.`);
    notice.scrollIntoView({ block: "nearest" });
  });
  watch(["text"], () => say(notice, ""));
}

/**
 * @param {File} file
 * @returns {Promise<{text?: string, fault?: string}>}
 */
async function read(file) {
  if (file.type.startsWith("image/")) return { fault: "is a picture" };
  if (file.size > MAX_MEBIBYTES << 20) return { fault: `is larger than ${MAX_MEBIBYTES} MiB` };
  const buffer = await file.arrayBuffer().catch(() => null);
  if (!buffer) return { fault: "is a folder, or can’t be read" };
  const bytes = new Uint8Array(buffer);
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  const text = new TextDecoder(encoding).decode(bytes);
  return text.includes("\0") ? { fault: "is not text in UTF-8" } : { text };
}
