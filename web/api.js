// The service's routes, and the token that they may need.

import { byId } from "./dom.js";

/**
 * @typedef {{row: number, col: number}} Cell
 * @typedef {"right" | "down" | "left" | "up"} Heading
 * @typedef {{second: number, direction: string}} Turn
 * @typedef {{size: number, apples: Cell[], turns: Turn[]}} Puzzle
 * @typedef {{second: number, head: Cell, tail: Cell, length: number, heading: Heading,
 *   event: "move" | "apple" | "wall" | "body"}} Step
 * @typedef {{detail: string, line?: number, pointer?: string}} Remark
 * @typedef {{end_second: number, warnings: Remark[], trace: Step[], puzzle: Puzzle}} Simulation
 * @typedef {{id: string, explanation: string, second: number}} Suspect
 * @typedef {{verdict: string, message: string, suspects: Suspect[]}} Judgement
 */

/** Why the server said no, or that it did not answer. */
export class Refusal extends Error {
  /** @param {Remark} problem */
  constructor(problem) {
    super(problem.detail);
    this.line = problem.line;
  }
}

/**
 * @param {string} puzzle
 * @param {number} from
 * @param {number} limit
 * @returns {Promise<Simulation>}
 */
export function simulate(puzzle, from, limit) {
  return post(`v1/simulate?trace_from=${from}&trace_limit=${limit}`, puzzle);
}

/**
 * @param {string} puzzle
 * @param {string} output
 * @returns {Promise<Judgement>}
 */
export function judge(puzzle, output) {
  const parts = new FormData();
  parts.append("input", new Blob([puzzle]));
  parts.append("output", new Blob([output]));
  return post("v1/judge", parts);
}

let token = "";

/**
 * @template T
 * @param {string} path
 * @param {BodyInit} body
 * @returns {Promise<T>}
 */
async function post(path, body) {
  for (;;) {
    const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
    const response = await fetch(path, { method: "POST", headers, body }).catch(() => {
      throw new Refusal({ detail: "the server did not answer; check that it is running" });
    });
    const reply = await response.json().catch(() => {
      throw new Refusal({ detail: `the server answered ${response.status}, but not in JSON` });
    });
    if (response.ok) return reply;
    if (response.status !== 401) throw new Refusal(reply);
    token = await askForToken();
  }
}

/** @returns {Promise<string>} */
function askForToken() {
  const [form, field] = [byId("token-form", HTMLFormElement), byId("token", HTMLInputElement)];
  if (token) byId("token-label", HTMLElement).textContent = "That token is wrong; try another";
  form.hidden = false;
  field.select();
  field.focus();
  return new Promise((resolve) => {
    /** @param {Event} event */
    const submit = (event) => {
      event.preventDefault();
      form.hidden = true;
      resolve(field.value.trim());
    };
    form.addEventListener("submit", submit, { once: true });
  });
}
