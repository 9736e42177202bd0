// The service's routes.

/**
 * @typedef {{row: number, col: number}} Cell
 * @typedef {"right" | "down" | "left" | "up"} Heading
 * @typedef {{second: number, direction: string}} Turn
 * @typedef {{size: number, apples: Cell[], turns: Turn[]}} Puzzle
 * @typedef {{second: number, head: Cell, tail: Cell, length: number, heading: Heading,
 *   event: "move" | "apple" | "wall" | "body", turn: string | null}} Step
 * @typedef {{code: string, detail: string, line?: number, pointer?: string}} Remark
 * @typedef {{end_second: number, cause: "wall" | "body", crash_cell: Cell, length: number,
 *   warnings: Remark[], trace: Step[], puzzle: Puzzle}} Simulation
 * @typedef {{id: string, explanation: string, second: number}} Suspect
 * @typedef {{verdict: string, message: string, suspects: Suspect[], clues: {explanation: string}[]}} Judgement
 */

/** A request may take any time, as long as it keeps moving. */
const MAX_SILENT_SECONDS = 15;
/** With these, the server says what is wrong with the puzzle itself. */
const PUZZLE_STATUSES = [400, 422];

/** Why a request has no answer. Unless the puzzle is at fault, sending it again may help. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {{puzzleFault?: Remark, needsToken?: boolean}} [cause]
   */
  constructor(message, { puzzleFault, needsToken = false } = {}) {
    super(message);
    this.puzzleFault = puzzleFault;
    this.needsToken = needsToken;
  }
}

let token = "";
/** The user has just entered it. One that has worked is not wrong when a server with another token starts. */
let isTokenNew = false;

/**
 * @param {string} value
 * @param {{isNew?: boolean}} [options]
 */
export function setToken(value, { isNew = false } = {}) {
  token = value;
  isTokenNew = isNew;
}

/**
 * @param {string} puzzle
 * @param {number} from
 * @param {number} limit
 * @param {AbortSignal} signal
 * @returns {Promise<Simulation>}
 */
export function simulate(puzzle, from, limit, signal) {
  return post(`v1/simulate?trace_from=${from}&trace_limit=${limit}`, puzzle, signal);
}

/**
 * @param {string} puzzle
 * @param {string} output
 * @param {AbortSignal} signal
 * @returns {Promise<Judgement>}
 */
export function judge(puzzle, output, signal) {
  const parts = new FormData();
  parts.append("input", new Blob([puzzle]));
  parts.append("output", new Blob([output]));
  return post("v1/judge", parts, signal);
}

/**
 * @template T
 * @param {string} path
 * @param {string | FormData} body
 * @param {AbortSignal} cancelled
 * @returns {Promise<T>}
 */
function post(path, body, cancelled) {
  return new Promise((resolve, reject) => {
    // Unlike `fetch`, it tells how an upload is going.
    const request = new XMLHttpRequest();
    let timer = 0;
    const restartTimer = () => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        reject(new Failure(`The server did not answer within ${MAX_SILENT_SECONDS} seconds, or the connection stalled.`));
        request.abort();
      }, MAX_SILENT_SECONDS * 1000);
    };
    request.onprogress = request.upload.onprogress = restartTimer;
    request.onload = () => {
      if ([200, ...PUZZLE_STATUSES].includes(request.status)) isTokenNew = false;
      // The response is null if it is no JSON, as a proxy's own page may be.
      if (request.status !== 200) reject(refusal(request.status, request.response));
      else if (request.response) resolve(request.response);
      else reject(new Failure("The answer did not come from the judge."));
    };
    request.onloadend = () => {
      clearTimeout(timer);
      // This has no effect if the promise is settled.
      reject(new Failure("The server can’t be reached."));
    };
    cancelled.addEventListener("abort", () => request.abort());

    request.open("POST", path);
    request.responseType = "json";
    if (token) request.setRequestHeader("Authorization", `Bearer ${token}`);
    restartTimer();
    request.send(body);
  });
}

/**
 * @param {number} status
 * @param {Remark | null} problem
 */
function refusal(status, problem) {
  if (status === 401) {
    return new Failure(isTokenNew ? "That token is wrong." : "This server needs a token.", { needsToken: true });
  }
  if (PUZZLE_STATUSES.includes(status) && problem?.code && problem.detail) {
    return new Failure("The puzzle has an error.", { puzzleFault: problem });
  }
  if (status === 413) {
    return new Failure("The puzzle is too large.", { puzzleFault: { code: "body_too_large", detail: "" } });
  }
  const trouble = [502, 503, 504].includes(status) ? "is busy or unavailable" : "could not answer";
  return new Failure(`The server ${trouble} (status ${status}).`);
}
