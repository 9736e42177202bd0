// Asks for the token while the server wants one, and keeps it for as long as the tab is open.

import { tryToken } from "./actions.js";
import { setToken } from "./api.js";
import { byId } from "./dom.js";
import { state, watch } from "./state.js";
import { keep, recall } from "./storage.js";

const STORAGE_KEY = "snake-judge-token";

export function startTokenForm() {
  const form = byId("token-form", HTMLFormElement);
  const field = byId("token", HTMLInputElement);
  let isTryingToken = false;
  setToken(recall(STORAGE_KEY) ?? "");

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const token = field.value.trim();
    setToken(token, { isNew: true });
    keep(STORAGE_KEY, token);
    tryToken();
    isTryingToken = true;
  });
  watch(["tokenPrompt"], () => {
    const isAsking = state.tokenPrompt !== "";
    if (!isAsking && form.contains(document.activeElement)) byId("game", HTMLElement).focus({ preventScroll: true });
    form.hidden = !isAsking;
    byId("token-label", HTMLElement).textContent = state.tokenPrompt;
    // Only a token that was not accepted takes the focus. The first prompt may come while the user types a puzzle.
    if (isAsking && isTryingToken) {
      field.focus();
      field.select();
    }
    isTryingToken = false;
  });
}
