// Keeps a text for as long as the tab is open. A browser may block its storage or find it full, and
// then nothing is kept.

/** @param {string} key */
export function recall(key) {
  try {
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} text
 */
export function keep(key, text) {
  // If there is no room for the new text, the old one must not come back in its place.
  forget(key);
  try {
    sessionStorage.setItem(key, text);
  } catch {
    // The page works without it.
  }
}

/** @param {string} key */
export function forget(key) {
  try {
    sessionStorage.removeItem(key);
  } catch {
    // Then nothing was kept.
  }
}
