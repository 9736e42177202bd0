// Judges the output that the user types, and lists the suspects.

import { Refusal, judge } from "./api.js";
import { canvas } from "./board.js";
import { byId, element } from "./dom.js";

/**
 * @import {Suspect} from "./api.js"
 * @import {Player} from "./player.js"
 */

const verdict = byId("verdict", HTMLElement);
const suspects = byId("suspects", HTMLElement);
/** Only the latest question's answer is shown. */
let question = 0;

export function clearVerdict() {
  question++;
  verdict.replaceChildren();
  suspects.replaceChildren();
}

/** @param {Player} player */
export function watchOutput(player) {
  const output = byId("output", HTMLInputElement);
  output.addEventListener("input", clearVerdict);
  byId("judge-form", HTMLFormElement).addEventListener("submit", async (event) => {
    event.preventDefault();
    clearVerdict();
    if (!player.replay) return show(false, "No puzzle", "correct the puzzle first");
    const asked = question;
    try {
      const reply = await judge(player.replay.text, output.value);
      if (asked !== question) return;
      const isAccepted = reply.verdict === "accepted";
      show(isAccepted, isAccepted ? "Accepted" : "Wrong answer", reply.message);
      suspects.append(...reply.suspects.map((suspect) => suspectItem(suspect, player)));
      if (!isAccepted && reply.suspects.length === 0) {
        suspects.append(element("li", "No known mistake fits this output."));
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (asked === question) show(false, "Not judged", error.message);
    }
  });
}

/**
 * @param {boolean} isGood
 * @param {string} title
 * @param {string} message
 */
function show(isGood, title, message) {
  verdict.className = isGood ? "notice good" : "notice error";
  verdict.replaceChildren(element("strong", title), `: ${message}`);
}

/**
 * @param {Suspect} suspect
 * @param {Player} player
 */
function suspectItem({ id, explanation, second }, player) {
  const jump = Object.assign(element("button", `Go to second ${second}`), { type: "button" });
  jump.addEventListener("click", () => {
    player.seek(second);
    canvas.scrollIntoView({ block: "nearest" });
  });
  const item = element("li", "");
  item.append(element("code", id), element("p", explanation), jump);
  return item;
}
