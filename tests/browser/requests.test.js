// Slow, failed and hanging requests: what is shown always belongs to the puzzle in the editor.
import assert from "node:assert/strict";

import { isAt, judge, openSample3, pageTest, press, shows } from "./harness.js";
import { serve } from "./servers.js";

const LONG_GAME = "1000000000 1 1 5 2 20000 D 30000 L";
const SIMULATE = /v1\/simulate/;

/** Holds back the next request that matches, and resolves `route` when it has come. */
async function holdNext(page, pattern) {
  let arrived;
  const route = new Promise((resolve) => (arrived = resolve));
  await page.route(pattern, arrived, { times: 1 });
  return { route };
}

async function openLongGame(page) {
  await page.locator("#puzzle").fill(LONG_GAME);
  await shows(page, "#ending", "second 1000010000");
}

pageTest("a verdict is about the puzzle in the editor, even while that loads", async (page) => {
  await openSample3(page);
  await page.locator("#output").fill("21");
  const slow = await holdNext(page, SIMULATE);
  await press(page, "Sample 2");
  await shows(page, "#ending", "Loading");
  await press(page, "Judge");
  await shows(page, "#verdict", "Accepted");
  await (await slow.route).continue();
  await shows(page, "#ending", "second 21");
  await shows(page, "#verdict", "Accepted");
});

pageTest("a slow verdict or game is dropped when the puzzle changes", async (page) => {
  await isAt(page, 0);
  const [slowGame, slowVerdict] = [await holdNext(page, SIMULATE), await holdNext(page, /v1\/judge/)];
  await press(page, "Sample 2");
  await judge(page, "1");
  await shows(page, "#verdict", "Judging");
  const routes = await Promise.all([slowGame.route, slowVerdict.route]);
  await openSample3(page);
  await Promise.all(routes.map((route) => route.continue()));
  await press(page, "Step forward");
  await shows(page, "#ending", "second 13");
  assert.equal(await page.locator("#verdict").textContent(), "");
});

for (const button of ["Try again", "Judge"]) {
  pageTest(
    `after the server was down, ${button} brings the game back`,
    async (page, server, t) => {
      await isAt(page, 0);
      await server.stop();
      await page.locator("#puzzle").fill("7 0 0");
      await shows(page, "#ending", "can’t be reached");
      assert.ok(await page.locator("#puzzle-error").isHidden());

      t.after((await serve({}, new URL(server.url).host)).stop);
      await page.locator("#output").fill("7");
      await press(page, button);
      await shows(page, "#ending", "second 7");
      if (button === "Judge") await shows(page, "#verdict", "Accepted");
    },
    { env: {} },
  );
}

pageTest("a failed part of the trace leaves the game, and can be tried again", async (page) => {
  await openLongGame(page);
  await page.route(SIMULATE, (route) => route.abort(), { times: 2 });
  await press(page, "Jump to the end");
  await shows(page, "#page-status", "was not loaded");
  await press(page, "Jump to the start");
  await isAt(page, 0);
  assert.ok(await page.locator("#page-status").isHidden());

  await press(page, "Jump to the end");
  await press(page, "Try again");
  await isAt(page, 1000010000);
});

pageTest("a part that hangs neither freezes nor wipes the next game", async (page) => {
  await openLongGame(page);
  const hanging = await holdNext(page, SIMULATE);
  await press(page, "Jump to the end");
  await shows(page, "#page-status", "Loading");
  const route = await hanging.route;
  await openSample3(page);
  await page.getByLabel("Speed").selectOption("100");
  await press(page, "Play");
  await isAt(page, 13);
  await route.abort();
  await press(page, "Step back");
  await isAt(page, 12);
});

pageTest("a request that hangs times out", async (page) => {
  await isAt(page, 0);
  await page.clock.install();
  const hanging = await holdNext(page, SIMULATE);
  await press(page, "Sample 2");
  await hanging.route;
  await page.clock.fastForward(16_000);
  await shows(page, "#ending", "did not answer within 15 seconds");
  await press(page, "Try again");
  await shows(page, "#ending", "second 21");
});

pageTest("a proxy's 503 is explained, whatever its body", async (page) => {
  await isAt(page, 0);
  for (const [sample, body] of [["Sample 2", "<h1>Oops</h1>"], ["Sample 3", '{"message": "no upstream"}']]) {
    await page.route(SIMULATE, (route) => route.fulfill({ status: 503, body }), { times: 1 });
    await press(page, sample);
    await shows(page, "#ending", "busy or unavailable (status 503)");
    await press(page, "Try again");
    await shows(page, "#ending", "Ends at");
  }
});

pageTest("a script that fails to load is reported", async (firstPage, server, t) => {
  // The browser logs the failed load, which would count as a fault of the first page.
  const page = await firstPage.context().browser().newPage();
  t.after(() => page.close());
  for (const [script, text] of [["main", "did not load"], ["board", "did not load"], ["load-check", "second 9"]]) {
    await page.goto("about:blank");
    await page.route(`**/${script}.js`, (route) => route.abort(), { times: 1 });
    await page.goto(server.url);
    await shows(page, "#ending", text);
  }
});
