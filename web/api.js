// The service's routes.

/**
 * @typedef {{row: number, col: number}} Cell
 * @typedef {"right" | "down" | "left" | "up"} Heading
 * @typedef {{second: number, direction: string}} Turn
 * @typedef {{size: number, apples: Cell[], turns: Turn[]}} Puzzle
 * @typedef {{second: number, head: Cell, tail: Cell, length: number, heading: Heading,
 *   event: "move" | "apple" | "wall" | "body", turn: string | null}} Step
 * @typedef {{code: string, detail: string, line?: number, pointer?: string}} Remark
 * @typedef {{end_second: number, cause: "wall" | "body", crash_cell: Cell, warnings: Remark[],
 *   trace: Step[], puzzle: Puzzle}} Simulation
 * @typedef {{id: string, explanation: string, second: number}} Suspect
 * @typedef {{verdict: string, message: string, suspects: Suspect[], clues: {explanation: string}[]}} Judgement
 */

const TIME_LIMIT_SECONDS = 15;
/** With these, the server says what is wrong with the puzzle itself. */
const PUZZLE_STATUSES = [400, 413, 422];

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

/** @param {string} value */
export function setToken(value) {
  token = value;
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
 * @param {BodyInit} body
 * @param {AbortSignal} cancelled
 * @returns {Promise<T>}
 */
async function post(path, body, cancelled) {
  const timeLimit = new AbortController();
  const timer = setTimeout(() => timeLimit.abort(), TIME_LIMIT_SECONDS * 1000);
  const signal = AbortSignal.any([cancelled, timeLimit.signal]);
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  try {
    const response = await fetch(path, { method: "POST", headers, body, signal });
    if (response.ok) return await response.json();
    // A proxy's refusal may be anything.
    throw refusal(response.status, await response.json().catch(() => null));
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (timeLimit.signal.aborted) throw new Failure(`The server did not answer within ${TIME_LIMIT_SECONDS} seconds.`);
    if (error instanceof SyntaxError) throw new Failure("The answer did not come from the judge.");
    throw new Failure("The server can’t be reached.");
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {number} status
 * @param {Remark | null} problem
 */
function refusal(status, problem) {
  if (status === 401) {
    return new Failure(token ? "That token is wrong." : "This server needs a token.", { needsToken: true });
  }
  if (PUZZLE_STATUSES.includes(status) && problem?.code && problem.detail) {
    return new Failure("The puzzle has an error.", { puzzleFault: problem });
  }
  if (status === 413) return new Failure("The puzzle is too large for this server.");
  const trouble = [502, 503, 504].includes(status) ? "is busy or unavailable" : "could not answer";
  return new Failure(`The server ${trouble} (status ${status}).`);
}
