// The page on a phone.
import assert from "node:assert/strict";

import { PHONE, isAt, isInSight, pageTest, shows } from "./harness.js";
import { serve } from "./servers.js";

const tap = (page, name) => page.getByRole("button", { name, exact: true }).tap();
const focused = (page) => page.evaluate(() => document.activeElement.id);

pageTest(
  "the Second box follows the timeline, though a finger leaves it the focus",
  async (page) => {
    await isAt(page, 0);
    await page.locator("#second").tap();
    await page.keyboard.type("2");
    await isAt(page, 2);

    await page.locator("#scrub").scrollIntoViewIfNeeded();
    const { x, y, width, height } = await page.locator("#scrub").boundingBox();
    const browser = await page.context().newCDPSession(page);
    const at = (share) => [{ x: x + share * width, y: y + height / 2 }];
    await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0.23) });
    for (const share of [0.4, 0.7, 1]) await browser.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(share) });
    await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await isAt(page, 9);
  },
  PHONE,
);

pageTest(
  "on a phone on its side, a tap on a sample shows its result",
  async (page) => {
    await isAt(page, 0);
    await tap(page, "Sample 2");
    await shows(page, "#ending", "second 21");
    assert.ok((await isInSight(page, "#ending")) && (await isInSight(page, "#board")));
  },
  { ...PHONE, viewport: { width: 844, height: 390 } },
);

for (const viewport of [PHONE.viewport, { width: 844, height: 390 }]) {
  pageTest(
    `at a width of ${viewport.width}, a shared link opens on its moment, or else on its error`,
    async (page, server) => {
      await isAt(page, 0);
      assert.equal(await page.evaluate(() => scrollY), 0);
      const open = async (puzzle) => {
        await page.goto("about:blank");
        await page.goto(`${server.url}/#puzzle=${puzzle}&second=3`);
      };
      await open("7+0+0");
      await isAt(page, 3);
      assert.ok((await isInSight(page, "#second")) && (await isInSight(page, "#board")));

      await open("7+x");
      await shows(page, "#puzzle-error", "Error");
      await page.locator("#puzzle").evaluate((field) => {
        field.value = "8 0 0";
        field.dispatchEvent(new Event("input"));
      });
      await shows(page, "#ending", "second 8");
      assert.equal(await page.evaluate(() => scrollY), 0);
    },
    { ...PHONE, viewport },
  );
}

pageTest(
  "a tap on Judge shows the verdict",
  async (page) => {
    await isAt(page, 0);
    await page.locator("#output").fill("8");
    await page.locator("#output").evaluate((field) => field.scrollIntoView({ block: "end" }));
    await tap(page, "Judge");
    await shows(page, "#verdict", "Wrong answer");
    assert.ok(await isInSight(page, "#verdict"));
  },
  PHONE,
);

pageTest(
  "the token field is in sight, keeps the focus after a wrong token, and goes when the server stops asking",
  async (page, server, t) => {
    await page.locator("#output").fill("9");
    await tap(page, "Judge");
    await shows(page, "#verdict", "needs a token");
    assert.ok((await page.evaluate(() => scrollY > 0)) && (await isInSight(page, "#token")));

    await page.locator("#token").fill("guess");
    await tap(page, "Use token");
    await shows(page, "#token-label", "That token is wrong");
    assert.equal(await focused(page), "token");

    await server.stop();
    t.after((await serve({}, new URL(server.url).host)).stop);
    await page.locator("#puzzle").fill("7 0 0");
    await shows(page, "#ending", "second 7");
    assert.ok(await page.locator("#token-form").isHidden());
  },
  { ...PHONE, env: { SNAKE_JUDGE_TOKEN: "sesame" } },
);
