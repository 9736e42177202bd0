// A long game arrives in parts, and every second of it is shown truly.
import assert from "node:assert/strict";

import { PHONE, isAt, pageTest, press, shows } from "./harness.js";

async function suiteOf(server) {
  return (await (await fetch(`${server.url}/v1/tests`)).json()).cases;
}

async function throttle(page, bitsPerSecond) {
  const browser = await page.context().newCDPSession(page);
  const speeds = { downloadThroughput: bitsPerSecond / 8, uploadThroughput: bitsPerSecond / 8 };
  await browser.send("Network.enable");
  await browser.send("Network.emulateNetworkConditions", { offline: false, latency: 100, ...speeds });
}

async function openLongestGame(page, server) {
  const { input, expected } = (await suiteOf(server)).find(({ name }) => name.endsWith("longest-game"));
  await page.locator("#puzzle").fill(input);
  await shows(page, "#ending", `second ${expected}`);
  return expected;
}

pageTest("a crash and a body far into a game are whole and rightly named", async (page) => {
  await page.locator("#puzzle").fill("20000 3 1 2 1 3 1 4 3 15000 D 15001 D 15002 D");
  await shows(page, "#ending", "second 15003: the head entered its own tail");

  await page.locator("#puzzle").fill("1000000 5 1 2 1 3 1 4 1 5 1 6 0");
  await shows(page, "#ending", "second 1000000");
  for (const second of [20000, 15001]) {
    await page.locator("#second").fill(String(second));
    await isAt(page, second);
    const cells = Array.from({ length: 6 }, (_, behind) => `(1,\u00a0${second + 1 - behind})`);
    assert.equal(await page.locator("#cells").textContent(), cells.join(" "));
  }
});

pageTest("on every public test, the body and the apples agree with the whole trace", async (page, server) => {
  const inputs = (await suiteOf(server)).map(({ input }) => input);
  const { frames, wrong } = await page.evaluate(async (texts) => {
    const { Replay } = await import("./assets/replay.js");
    const { signal } = new AbortController();
    const result = { frames: 0, wrong: [] };
    for (const text of texts) {
      const { trace, puzzle } = await (await fetch("v1/simulate?trace=1", { method: "POST", body: text })).json();
      const replay = await Replay.load(text, signal);
      const heads = [{ row: 1, col: 1 }, ...trace.map((step) => step.head)];
      const stride = Math.ceil(trace.length / 40);
      for (let second = trace.length; second > 0; second -= stride) {
        if (!replay.has(second)) await replay.loadPart(replay.missingPart(second, false), signal);
        const headSecond = Math.min(second, trace.length - 1);
        const body = heads.slice(headSecond + 1 - trace[second - 1].length, headSecond + 1).reverse();
        const meals = trace.slice(0, second).filter((step) => step.event === "apple");
        const apples = puzzle.apples.filter(({ row, col }) => !meals.some(({ head }) => head.row === row && head.col === col));
        const frame = replay.frame(second);
        if (JSON.stringify([frame.body, frame.apples]) !== JSON.stringify([body, apples])) result.wrong.push([text, second]);
        result.frames++;
      }
    }
    return result;
  }, inputs);
  assert.deepEqual(wrong, []);
  assert.ok(frames > 1000);
});

pageTest("at 400 kbit/s the longest game shows from a small first reply, and plays across its parts", async (page, server) => {
  await isAt(page, 0);
  await throttle(page, 400_000);
  const firstReply = page.waitForResponse(/v1\/simulate/);
  const end = await openLongestGame(page, server);
  assert.ok((await (await firstReply).body()).length < 50_000);

  await page.locator("#second").fill(String(end - 600));
  await page.getByLabel("Speed").selectOption("1000");
  await press(page, "Play");
  await isAt(page, end);
});

pageTest("a reply that takes longer than the time-out is awaited while it keeps arriving", async (page, server) => {
  await isAt(page, 0);
  await throttle(page, 14_000);
  page.setDefaultTimeout(60_000);
  const reply = page.waitForResponse(/v1\/simulate/);
  await openLongestGame(page, server);
  const secondsOnTheLink = (8 * (await (await reply).body()).length) / 14_000;
  assert.ok(secondsOnTheLink > 15, "the reply is too short to outlast the time-out");
});

for (const [device, options] of [["a desktop", {}], ["a phone", PHONE]]) {
  pageTest(
    `on ${device}, no control moves while a part loads or after it fails`,
    async (page, server) => {
      await openLongestGame(page, server);
      const places = () =>
        page.locator("#second, #scrub, #play, #speed, #output").evaluateAll((controls) =>
          controls.map((control) => Math.round(control.getBoundingClientRect().top + scrollY)),
        );
      const before = await places();
      const held = new Promise((resolve) => page.route(/trace_from=4751/, resolve, { times: 1 }));
      await page.locator("#second").fill("5000");
      await shows(page, "#page-status", "Loading");
      assert.deepEqual(await places(), before);
      await (await held).abort();
      await shows(page, "#page-status", "was not loaded");
      assert.deepEqual(await places(), before);
      await press(page, "Try again");
      await isAt(page, 5000);
      assert.deepEqual(await places(), before);
    },
    options,
  );
}
