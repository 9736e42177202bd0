// Asks for the token when the server wants one, and keeps it for as long as the tab is open.

import { retry } from "./actions.js";
import { setToken } from "./api.js";
import { byId } from "./dom.js";
import { state, watch } from "./state.js";

const STORAGE_KEY = "snake-judge-token";

/** A browser that blocks cookies throws at any use of its storage. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

export function startTokenForm() {
  const form = byId("token-form", HTMLFormElement);
  setToken(storage()?.getItem(STORAGE_KEY) ?? "");

  watch(["game", "page", "verdict"], () => {
    const failure = [state.game, state.page, state.verdict].find((request) => request.failure?.needsToken)?.failure;
    if (!failure) return;
    byId("token-label", HTMLElement).textContent = failure.message;
    form.hidden = false;
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const token = byId("token", HTMLInputElement).value.trim();
    setToken(token);
    storage()?.setItem(STORAGE_KEY, token);
    retry();
    form.hidden = true;
  });
}
