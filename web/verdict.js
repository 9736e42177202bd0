// The verdict on the output that the user types, and its possible causes.

import { judgeOutput, seek, setOutput } from "./actions.js";
import { byId, element, say } from "./dom.js";
import { withQuotationMarks } from "./remarks.js";
import { state, watch } from "./state.js";

/** @import {Failure, Suspect} from "./api.js" */

/** With more, the output says little about the cause. */
const MAX_UNFOLDED_SUSPECTS = 3;

export function startVerdict() {
  const output = byId("output", HTMLInputElement);
  output.addEventListener("input", () => setOutput(output.value));
  byId("judge-form", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    // The browser may have filled the field in after a reload, with no event.
    setOutput(output.value);
    judgeOutput();
  });
  watch(["verdict"], drawCauses);
  watch(["verdict", "game"], drawVerdict);
  watch(["verdict", "game"], () => say(byId("no-suspects", HTMLElement), explainNoSuspects()));
  watch(["verdict"], revealVerdict);
}

/** On a phone, it appears below the edge of the screen. */
function revealVerdict() {
  if (state.verdict.value || state.verdict.failure) byId("verdict", HTMLElement).scrollIntoView({ block: "nearest" });
}

function drawVerdict() {
  const { isLoading, value, failure } = state.verdict;
  if (value?.verdict === "accepted") showLine("notice good", "Accepted", value.message);
  else if (value) showLine("notice error", "Wrong answer", withQuotationMarks(value.message));
  else if (failure) showLine("notice error", "Not judged", explainFailure(failure));
  else showLine("", "", isLoading ? "Judging…" : "");
}

/** @param {Failure} failure */
function explainFailure({ puzzleFault, needsToken, message }) {
  if (needsToken) return message;
  if (!puzzleFault) return `${message} Press Judge to try again.`;
  // The request holds both the puzzle and the output, and the puzzle alone was not refused.
  const isOutputAtFault = puzzleFault.code === "body_too_large" && !state.game.failure?.puzzleFault;
  return isOutputAtFault ? "the output is too large for this server." : "correct the puzzle first.";
}

function drawCauses() {
  const { clues = [], suspects = [] } = state.verdict.value ?? {};
  byId("clues", HTMLElement).replaceChildren(...clues.map((clue) => element("li", clue.explanation, "notice")));
  byId("causes", HTMLElement).hidden = suspects.length === 0;
  byId("suspects", HTMLElement).replaceChildren(...suspects.map(suspectItem));

  const areMany = suspects.length > MAX_UNFOLDED_SUSPECTS;
  const warning = `${suspects.length} known mistakes give this output, so it doesn’t tell them apart.`;
  say(byId("many-causes", HTMLElement), areMany ? warning : "");
  byId("suspects-fold", HTMLDetailsElement).open = !areMany;
  say(byId("suspects-toggle", HTMLElement), areMany ? `Show all ${suspects.length}` : "");
}

/**
 * @param {string} className
 * @param {string} title
 * @param {string} message
 */
function showLine(className, title, message) {
  const line = byId("verdict", HTMLElement);
  line.className = className;
  if (title) line.replaceChildren(element("strong", title), `: ${message}`);
  else line.textContent = message;
}

function explainNoSuspects() {
  const [judgement, replay] = [state.verdict.value, state.game.value];
  if (!replay || !judgement || judgement.verdict === "accepted" || judgement.suspects.length > 0) return "";
  if (replay.isAboveOfficialSize) return "This puzzle is above the official size, so no known mistake was tried.";
  return judgement.clues.length > 0 ? "" : "No known mistake gives this output.";
}

/** @param {Suspect} suspect */
function suspectItem({ id, explanation, second }) {
  const jump = Object.assign(element("button", `Go to second ${second}`), { type: "button" });
  jump.addEventListener("click", () => {
    seek(second);
    byId("game", HTMLElement).scrollIntoView({ block: "nearest" });
  });
  const item = element("li", "");
  const guess = `Perhaps ${explanation[0].toLowerCase()}${explanation.slice(1)}`;
  item.append(element("code", id), element("p", guess), jump);
  return item;
}
