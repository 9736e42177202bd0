// The page never loses what the user has entered, or their place in it.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

import { isAt, judge, openSample3, pageTest, press, shows } from "./harness.js";
import { serve } from "./servers.js";

const editorText = (page) => page.locator("#puzzle").inputValue();

pageTest("Back and undo both restore a puzzle that a sample replaced", async (page) => {
  for (const restore of [() => page.goBack(), () => page.locator("#puzzle").press("ControlOrMeta+z")]) {
    await page.locator("#puzzle").fill("7\n0\n0");
    await openSample3(page);
    await restore();
    await shows(page, "#ending", "second 7");
    assert.equal(await editorText(page), "7\n0\n0");
  }
});

pageTest("a reload keeps a puzzle that has an error, or is too large for a link", async (page) => {
  await isAt(page, 0);
  for (const text of ["6\n1\n7 7\n0", `6\n1\n7 7\n0 # ${"가".repeat(60_000)}`]) {
    await page.locator("#puzzle").fill(text);
    await page.reload();
    await shows(page, "#puzzle-error", "line 3");
    assert.ok((await editorText(page)) === text);
  }
});

pageTest("typing survives a reload that is slow to arrive", async (page, server) => {
  await isAt(page, 0);
  await page.route(`${server.url}/`, async (route) => {
    // The page writes its address meanwhile.
    await setTimeout(800);
    await route.continue();
  });
  for (const size of [7, 8]) {
    await page.locator("#puzzle").fill(`${size} 0 0`);
    await page.reload();
    await shows(page, "#ending", `second ${size}`);
  }
});

pageTest(
  "typing survives a reload while the server is down",
  async (page, server, t) => {
    await isAt(page, 0);
    await server.stop();
    await page.locator("#puzzle").fill("7 0 0");
    await page.waitForURL(/#puzzle=7/);
    await assert.rejects(page.reload());
    t.after((await serve({}, new URL(server.url).host)).stop);
    // Chromium may reload its error page by itself.
    await page.reload().catch(() => {});
    await shows(page, "#ending", "second 7");
  },
  { env: {} },
);

pageTest("a link opens its own puzzle, whatever was typed in the tab before", async (page, server) => {
  await isAt(page, 0);
  await page.locator("#puzzle").fill("7 0 0");
  await page.goto("about:blank");
  await page.goto(`${server.url}/#puzzle=8+0+0`);
  await shows(page, "#ending", "second 8");
});

pageTest("a link that is followed again shows its own puzzle and second", async (page, server) => {
  const link = `<link rel="icon" href="data:,"><a href="${server.url}/#puzzle=8+0+0&second=3">game</a>`;
  await page.route("**/links", (route) => route.fulfill({ contentType: "text/html", body: link }));
  await page.goto(`${server.url}/links`);
  for (const waitsForAddress of [true, false, false]) {
    await page.getByRole("link").click();
    await shows(page, "#ending", "second 8");
    await isAt(page, 3);
    await page.locator("#puzzle").fill("7 0 0");
    if (waitsForAddress) await page.waitForURL(/#puzzle=7/);
    await page.goBack();
  }
});

/** Keeps the page from starting until the returned function is called. */
async function holdScripts(page) {
  let release;
  const isReleased = new Promise((resolve) => (release = resolve));
  await page.route("**/board.js", (route) => isReleased.then(() => route.continue()).catch(() => {}));
  return release;
}

/** As a user does, who does not wait for a field to be ready. */
async function clickAndPress(page, selector, key) {
  await page.locator(selector).click({ force: true });
  await page.keyboard.press(key);
}

pageTest("Enter while the scripts load does not stop them", async (page, server) => {
  await page.goto("about:blank");
  const release = await holdScripts(page);
  await page.goto(server.url, { waitUntil: "commit" });
  await clickAndPress(page, "#output", "Enter");
  await clickAndPress(page, "#judge-form button", "Enter");
  release();
  await shows(page, "#ending", "second 9");
  await judge(page, "9");
  await shows(page, "#verdict", "Accepted");
});

pageTest("a key during a reload leaves the saved puzzle", async (page) => {
  await isAt(page, 0);
  await page.locator("#puzzle").fill("7 0 0");
  const release = await holdScripts(page);
  await page.reload({ waitUntil: "commit" });
  await clickAndPress(page, "#puzzle", "x");
  release();
  await shows(page, "#ending", "second 7");
  assert.equal(await editorText(page), "7 0 0");
});

pageTest("a link that is reloaded before its scripts have started shows its own puzzle", async (page, server) => {
  await isAt(page, 0);
  await page.locator("#puzzle").fill("7 0 0");
  await page.goto("about:blank");
  const release = await holdScripts(page);
  await page.goto(`${server.url}/#puzzle=8+0+0`, { waitUntil: "commit" });
  await shows(page, "#ending", "Loading");
  await page.reload({ waitUntil: "commit" });
  release();
  await shows(page, "#ending", "second 8");
});

pageTest("a new puzzle reaches the address at once, and a game does while it plays", async (page) => {
  await isAt(page, 0);
  const hashAfterEdit = (size) =>
    page.locator("#puzzle").evaluate((field, text) => {
      field.value = text;
      field.dispatchEvent(new Event("input"));
      return location.hash;
    }, `${size} 0 0`);
  for (const size of [7, 8, 5000]) assert.equal(await hashAfterEdit(size), `#puzzle=${size}+0+0&second=0`);

  await shows(page, "#ending", "second 5000");
  await press(page, "Play");
  await page.waitForURL(/second=\d\d/);
  await shows(page, "#play", "Pause");
});

pageTest("a link that is followed again and reloaded early shows its own puzzle", async (page, server) => {
  const link = `${server.url}/#puzzle=8+0+0&second=0`;
  await page.goto("about:blank");
  await page.goto(link);
  await shows(page, "#ending", "second 8");
  await page.locator("#puzzle").fill("7 0 0");
  await page.goto("about:blank");
  const release = await holdScripts(page);
  await page.goto(link, { waitUntil: "commit" });
  await shows(page, "#ending", "Loading");
  await page.reload({ waitUntil: "commit" });
  release();
  await shows(page, "#ending", "second 8");
});

pageTest("the editor and the Judge button are dimmed until the page has started", async (page, server) => {
  await page.goto("about:blank");
  const release = await holdScripts(page);
  await page.goto(server.url, { waitUntil: "commit" });
  const haveOpacity = (opacity) =>
    [".editor", "#output", "#judge-form button"].every((selector) => {
      const control = document.querySelector(selector);
      return control && getComputedStyle(control).opacity === opacity;
    });
  await page.waitForFunction(haveOpacity, "0.45");
  release();
  await page.waitForFunction(haveOpacity, "1");
});

pageTest("typing survives Back at once and then Forward", async (page) => {
  await openSample3(page);
  await page.locator("#puzzle").fill("7 0 0");
  await page.goBack();
  await shows(page, "#ending", "second 9");
  await page.goForward();
  await shows(page, "#ending", "second 7");
});

pageTest("Home and End in a list leave the game where it is", async (page) => {
  await isAt(page, 0);
  await press(page, "Step forward");
  for (const list of ["#cells", "#turns", "#speed"]) {
    for (const key of ["Home", "End"]) {
      await page.locator(list).press(key);
      await isAt(page, 1);
    }
  }
  assert.equal(await page.locator("#speed").inputValue(), "1000");
});

pageTest("an error elsewhere does not scroll the editor away from the caret", async (page) => {
  const editor = page.locator("#puzzle");
  await editor.fill(`6\n1\n7 7\n${"\n".repeat(80)}`);
  await editor.pressSequentially("0");
  const scrollTop = () => editor.evaluate((field) => field.scrollTop);
  const before = await scrollTop();
  await shows(page, "#puzzle-error", "line 3");
  assert.ok(before > 0);
  assert.equal(await scrollTop(), before);
});

pageTest(
  "the token is asked for once, without taking the focus",
  async (page) => {
    await page.getByLabel("This server needs a token").waitFor();
    await page.locator("#puzzle").fill("7 0 0");
    await shows(page, "#ending", "needs a token");
    assert.equal(await page.evaluate(() => document.activeElement.id), "puzzle");

    await page.getByLabel("This server needs a token").fill("guess");
    await press(page, "Use token");
    await page.getByLabel("That token is wrong").fill("sesame");
    await press(page, "Use token");
    await shows(page, "#ending", "second 7");
    await page.reload();
    await shows(page, "#ending", "second 7");
    assert.ok(await page.locator("#token-form").isHidden());
  },
  { env: { SNAKE_JUDGE_TOKEN: "sesame" } },
);

pageTest(
  "a token is tried although the request that needed it is gone",
  async (page, server, t) => {
    await isAt(page, 0);
    await server.stop();
    t.after((await serve({ SNAKE_JUDGE_TOKEN: "sesame" }, new URL(server.url).host)).stop);
    await judge(page, "8");
    await shows(page, "#verdict", "needs a token");
    await page.locator("#output").fill("9");
    await page.locator("#token").fill("sesame");
    await press(page, "Use token");
    await page.locator("#token-form").waitFor({ state: "hidden" });
    await isAt(page, 0);
  },
  { env: {} },
);

pageTest(
  "after a restart with another token, the page asks for one and calls none wrong",
  async (page, server, t) => {
    await page.locator("#token").fill("sesame");
    await press(page, "Use token");
    await isAt(page, 0);
    await server.stop();
    t.after((await serve({ SNAKE_JUDGE_TOKEN: "barley" }, new URL(server.url).host)).stop);
    for (const act of [() => press(page, "Sample 2"), () => page.reload()]) {
      await act();
      await page.getByLabel("This server needs a token").waitFor();
    }
  },
  { env: { SNAKE_JUDGE_TOKEN: "sesame" } },
);

pageTest(
  "a new token that can't be checked is not called wrong",
  async (page, server) => {
    await page.locator("#token").fill("guess");
    await press(page, "Use token");
    await page.getByLabel("That token is wrong").fill("sesame");
    await server.stop();
    await press(page, "Use token");
    await shows(page, "#token-label", "The token could not be checked. The server can’t be reached.");
    assert.doesNotMatch(await page.locator("body").innerText(), /token is wrong/);
  },
  { env: { SNAKE_JUDGE_TOKEN: "sesame" } },
);

pageTest(
  "Copied stays while the game plays on, and goes a little later",
  async (page, server) => {
    await page.clock.install();
    await page.goto(`${server.url}/#puzzle=1000+0+0`);
    await shows(page, "#ending", "second 1000");
    await press(page, "Play");
    await page.clock.pauseAt(await page.evaluate(() => Date.now() + 60_000));
    await press(page, "Copy link");
    await shows(page, "#copy-link", "Copied");
    const second = await page.locator("#second").inputValue();
    await page.clock.runFor(1500);
    assert.notEqual(await page.locator("#second").inputValue(), second);
    assert.equal(await page.locator("#copy-link").innerText(), "Copied");
    await page.clock.runFor(3000);
    assert.equal(await page.locator("#copy-link").innerText(), "Copy link");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

/** More keys than any browser allows changes of the address. */
const MANY_KEYS = `# ${"x".repeat(450)}\n7 0 0`;

pageTest(
  "after fast typing, the link, a reload and the address all have the whole puzzle",
  async (page) => {
    const puzzleIn = (link) => new URLSearchParams(new URL(link).hash.slice(1)).get("puzzle");
    await page.locator("#puzzle").fill("");
    await page.keyboard.type(MANY_KEYS);
    await press(page, "Copy link");
    await shows(page, "#copy-link", "Copied");
    assert.equal(puzzleIn(await page.evaluate(() => navigator.clipboard.readText())), MANY_KEYS);

    await page.locator("#puzzle").press("ControlOrMeta+End");
    await page.keyboard.type(" # end");
    await page.reload();
    await shows(page, "#ending", "second 7");
    assert.equal(await editorText(page), `${MANY_KEYS} # end`);
    await page.waitForURL((link) => puzzleIn(link) === `${MANY_KEYS} # end`);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest(
  "while the browser refuses changes of the address, the link is right, and the address catches up",
  async (page) => {
    await isAt(page, 0);
    await page.evaluate(() => {
      for (let change = 0; change < 250; change++) history.replaceState(null, "", `#${change}`);
    });
    assert.notEqual(await page.evaluate(() => location.hash), "#249");
    await page.locator("#puzzle").fill("7 0 0");
    await press(page, "Copy link");
    await shows(page, "#copy-link", "Copied");
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /#puzzle=7\+0\+0&/);
    await page.waitForURL(/#puzzle=7\+0\+0&/);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);
