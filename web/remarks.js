// Turns the server's errors and warnings, which are written for scripts, into words for the page.

/** @import {Remark} from "./api.js" */

/** For these, the server's own advice is about curl, routes or flags. @type {Record<string, string>} */
const OWN_WORDS = {
  line_breaks_lost: "the numbers have run together; put the line breaks back",
  several_puzzles: "a second puzzle starts here; keep only one",
  bad_request: "this is a URL-encoded form; enter the puzzle itself",
  body_too_large: "the puzzle is too large for this server",
};

const NO_TEXT = "there is no puzzle here; enter N, K, the apples, L and the turns";
const ADVICE_ON_CURL = / \(with curl: [^()]*\)$/;

/** @param {string} message */
export function withQuotationMarks(message) {
  return message.replace(/`(.+?)`(?=$|[\s,;.)])/g, "“$1”");
}

/**
 * @param {Remark} remark
 * @param {string} text The puzzle that it is about.
 */
export function describeRemark({ code, detail, line, pointer }, text) {
  const place = line ? `line ${line}: ` : `${pointer}: `;
  const cause = (detail.startsWith(place) ? detail.slice(place.length) : detail).replace(ADVICE_ON_CURL, "");
  const words = text.trim() === "" ? NO_TEXT : (OWN_WORDS[code] ?? withQuotationMarks(cause));
  const found = locate(text, line, pointer);
  return { line: found?.line, message: found ? `line ${found.line}${found.detail ?? ""}: ${words}` : words };
}

/**
 * Finds a remark's line in the editor. The server counts the lines of the puzzle, which may be written
 * within one line of the editor.
 * @param {string} text
 * @param {number | undefined} line
 * @param {string | undefined} pointer
 * @returns {{line: number, detail?: string} | undefined}
 */
function locate(text, line, pointer) {
  if (wrapsString(text)) {
    return { line: lineOfPointer(text, "/input"), detail: line ? `, in line ${line} of “input”` : "" };
  }
  if (pointer !== undefined) return { line: lineOfPointer(text, pointer) };
  if (line === undefined) return undefined;
  return text.trimStart().startsWith("{") ? { line } : lineWithEscapes(text, line);
}

/**
 * Whether `text` is `{"input": "…"}`.
 * @param {string} text
 */
function wrapsString(text) {
  try {
    const { input, ...others } = JSON.parse(text.trim());
    return typeof input === "string" && Object.values(others).every((value) => value === null);
  } catch {
    return false;
  }
}

/**
 * The server also ends a line at a written-out `\n`, except in a comment of a text with real lines.
 * @param {string} text
 * @param {number} puzzleLine
 */
function lineWithEscapes(text, puzzleLine) {
  const hasRealLines = text.trim().includes("\n");
  let above = 0;
  for (const [index, line] of text.split("\n").entries()) {
    const count = (hasRealLines ? line.split(/#|\/\//)[0] : line).split("\\n").length;
    if (puzzleLine <= above + count) {
      return { line: index + 1, detail: count > 1 ? `, part ${puzzleLine - above}` : "" };
    }
    above += count;
  }
  return undefined;
}

/**
 * The line of the value at `pointer` in well-formed JSON or, if it is missing, of its nearest parent.
 * @param {string} json
 * @param {string} pointer
 */
function lineOfPointer(json, pointer) {
  const wanted = pointer.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  /** The keys and indexes that lead to the current value. @type {(string | number)[]} */
  const path = [];
  let best = { depth: -1, offset: 0 };
  for (const match of json.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[[\]{},]|[^\s"[\]{},]+/g)) {
    const [token, string, colon] = match;
    const last = path.at(-1);
    if (colon) {
      path[path.length - 1] = JSON.parse(string);
    } else if (token === ",") {
      if (typeof last === "number") path[path.length - 1] = last + 1;
    } else if (token === "]" || token === "}") {
      path.pop();
    } else {
      const isOnTheWay = path.every((step, depth) => String(step) === wanted[depth]);
      if (isOnTheWay && path.length > best.depth) best = { depth: path.length, offset: match.index };
      if (token === "[") path.push(0);
      if (token === "{") path.push("");
    }
  }
  return json.slice(0, best.offset).split("\n").length;
}
