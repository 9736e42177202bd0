// Turns the server's errors and warnings, which are written for scripts, into words for the page.

/** @import {Remark} from "./api.js" */

/** For these, the server's own advice is about curl, routes or flags. @type {Record<string, string>} */
const OWN_WORDS = {
  empty_input: "there is no puzzle here; enter N, K, the apples, L and the turns",
  line_breaks_lost: "the numbers have run together; put the line breaks back",
  several_puzzles: "a second puzzle starts here; keep only one",
  bad_request: "this is a URL-encoded form; enter the puzzle itself",
  body_too_large: "the puzzle is too large for this server",
};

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
  const words = OWN_WORDS[code] ?? withQuotationMarks(detail.startsWith(place) ? detail.slice(place.length) : detail);
  line ??= pointer === undefined ? undefined : lineOfPointer(text, pointer);
  return { line, message: line ? `line ${line}: ${words}` : words };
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
