// What the page's tests share: a server, Chromium, and short ways to act and to look.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launchChromium, serve } from "./servers.js";

let browser, shared;

before(async () => {
  [shared, browser] = await Promise.all([serve(), launchChromium()]);
});
after(() => Promise.all([browser?.close(), shared?.stop()]));

/**
 * A test that also fails on a script error, a policy violation, or a request to another origin.
 * With `env` it has a server of its own. Other options are Playwright's.
 */
export function pageTest(name, body, { env, ...options } = {}) {
  test(name, async (t) => {
    const server = env ? await serve(env) : shared;
    const page = await browser.newPage(options);
    t.after(() => Promise.all([page.close(), env && server.stop()]));
    page.setDefaultTimeout(15_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      // The browser logs each refusal by the API as a failed load, and the icon while the server is down.
      const isRefusal = /\/v1\/|icon\.svg/.test(message.location().url);
      if (message.type() === "error" && !isRefusal) faults.push(message.text());
    });
    page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
    await page.goto(server.url);
    await body(page, server, t);
    assert.deepEqual(faults, []);
  });
}

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const picture = (page) => page.locator("#board").evaluate((canvas) => canvas.toDataURL());

export async function isAt(page, second) {
  await page.locator(`#board[aria-label^="The board at second ${second}:"]`).waitFor();
  assert.equal(await page.locator("#second").inputValue(), String(second));
}

export async function openSample3(page) {
  await press(page, "Sample 3");
  await shows(page, "#ending", "second 13: the head entered its own tail at (1, 8)");
}

export async function judge(page, output) {
  await page.getByLabel("Your program’s output").fill(output);
  await press(page, "Judge");
}

export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

export function isInSight(page, selector) {
  return page.locator(selector).evaluate((node) => {
    const { top, bottom } = node.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight && bottom > top;
  });
}

export async function dropFile(page, name, bytes, type = "") {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(file.bytes)], file.name, { type: file.type }));
      return transfer;
    },
    { name, bytes: [...bytes], type },
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}
