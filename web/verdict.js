// The verdict on the output that the user types, and its possible causes.

import { judgeOutput, seek, setOutput } from "./actions.js";
import { byId, element, say } from "./dom.js";
import { withQuotationMarks } from "./remarks.js";
import { state, watch } from "./state.js";

/** @import {Suspect} from "./api.js" */

export function startVerdict() {
  const output = byId("output", HTMLInputElement);
  output.addEventListener("input", () => setOutput(output.value));
  byId("judge-form", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    // The browser may have filled the field in after a reload, with no event.
    setOutput(output.value);
    judgeOutput();
  });
  watch(["verdict"], drawVerdict);
  watch(["verdict", "game"], () => say(byId("no-suspects", HTMLElement), explainNoSuspects()));
}

function drawVerdict() {
  const { isLoading, value, failure } = state.verdict;
  if (value?.verdict === "accepted") showLine("notice good", "Accepted", value.message);
  else if (value) showLine("notice error", "Wrong answer", withQuotationMarks(value.message));
  else if (failure?.puzzleFault) showLine("notice error", "Not judged", "correct the puzzle first.");
  else if (failure) showLine("notice error", "Not judged", `${failure.message} Press Judge to try again.`);
  else showLine("", "", isLoading ? "Judging…" : "");

  const { clues = [], suspects = [] } = value ?? {};
  byId("clues", HTMLElement).replaceChildren(...clues.map((clue) => element("li", clue.explanation, "notice")));
  byId("causes", HTMLElement).hidden = suspects.length === 0;
  byId("suspects", HTMLElement).replaceChildren(...suspects.map(suspectItem));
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
