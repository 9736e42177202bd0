// The main path in an unpatched Firefox, which Playwright can't drive.
import assert from "node:assert/strict";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { serve } from "./servers.js";

test("Firefox plays a sample, judges an output, and goes back to the user's puzzle", async (t) => {
  const server = await serve();
  t.after(server.stop);
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const shows = async (selector, text) => {
    // The page's policy forbids the `eval` that Puppeteer's own waiting uses.
    for (let tries = 0; tries < 300; tries++) {
      if ((await page.$eval(selector, (node) => node.textContent)).includes(text)) return;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    assert.fail(`${selector} never showed "${text}"`);
  };

  await page.goto(`${server.url}/#puzzle=7+0+0`);
  await shows("#ending", "second 7");
  await page.click("#samples button:nth-child(3)");
  await shows("#ending", "second 13");
  await page.keyboard.press(" ");
  await shows("#heading", "crashed into its tail");
  await page.type("#output", "21");
  await page.keyboard.press("Enter");
  await shows("#suspects", "tail_moves_first");
  await page.evaluate(() => history.back());
  await shows("#ending", "second 7");
  assert.deepEqual(errors, []);
});
