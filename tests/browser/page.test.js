// The main path: load, play, judge and share.
import assert from "node:assert/strict";

import { dropFile, isAt, openSample3, pageTest, picture, press, shows } from "./harness.js";

pageTest("it opens with sample 1 on the board", async (page) => {
  await shows(page, "#ending", "second 9: the head hit the wall at (7, 4)");
  await isAt(page, 0);
  await shows(page, "#turns [aria-current]", "3 D");
});

pageTest("sample 3 plays to its crash, and steps back", async (page) => {
  await openSample3(page);
  await page.getByLabel("Speed").selectOption("16");
  await press(page, "Play");
  await isAt(page, 13);
  await shows(page, "#play", "Play");
  const crashed = await picture(page);

  await press(page, "Step back");
  await isAt(page, 12);
  await shows(page, "#cells", "(2, 8) (3, 8) (3, 9) (2, 9) (1, 9) (1, 8)");
  await shows(page, "#heading", "up");
  await shows(page, "#turns [aria-current]", "13 L");
  assert.notEqual(await picture(page), crashed);
});

pageTest("the keyboard drives it, except while typing", async (page) => {
  await isAt(page, 0);
  for (const [key, second] of [["End", 9], ["ArrowLeft", 8], ["Home", 0], ["ArrowRight", 1]]) {
    await page.keyboard.press(key);
    await isAt(page, second);
  }
  await page.locator("#output").press("End");
  await isAt(page, 1);
  await page.locator("#output").blur();
  await page.keyboard.press("+");
  assert.equal(await page.getByLabel("Speed").inputValue(), "16");
  await page.keyboard.press("Space");
  await isAt(page, 9);
  await page.getByRole("slider").fill("4");
  await isAt(page, 4);
});

pageTest("a wrong output gets a suspect that jumps to its second", async (page) => {
  await openSample3(page);
  await page.getByLabel("Your program’s output").fill("21");
  await press(page, "Judge");
  await shows(page, "#verdict", "Wrong answer: expected 13, found 21");
  await page.getByText("Show all 6").click();
  await page.locator("#suspects li", { hasText: "tail_moves_first" }).getByRole("button").click();
  await isAt(page, 13);

  await page.getByLabel("Your program’s output").fill("13");
  await press(page, "Judge");
  await shows(page, "#verdict", "Accepted");
});

pageTest("a bad input's line is marked, and warnings are shown", async (page) => {
  await page.locator("#puzzle").fill("6\n1\n7 7\n0\n");
  await shows(page, "#puzzle-error", "line 3: the apple at (7, 7) is off the board");
  const [field, mark] = await Promise.all(["#puzzle", "#marked-line"].map((id) => page.locator(id).boundingBox()));
  assert.equal(Math.round((mark.y - field.y) / mark.height), 2);
  assert.ok(await page.locator("#play").isDisabled());

  await page.locator("#puzzle").fill("6\n0\n1\n3 R\n");
  await shows(page, "#warnings", "line 4: read R as a right turn");
  assert.ok(await page.locator("#marked-line").isHidden());
});

pageTest("a link reopens the puzzle at its second", async (page) => {
  await openSample3(page);
  await page.getByRole("slider").fill("11");
  await page.waitForURL(/second=11/);
  const link = page.url();
  await page.goto("about:blank");
  await page.goto(link);
  await isAt(page, 11);
  assert.match(await page.locator("#puzzle").inputValue(), /^10\n5\n1 5\n/);
});

pageTest("pasted markup stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)><b>";
  await page.locator("#puzzle").fill(`${markup}\n6 0 0`);
  await shows(page, "#warnings", markup);
  await page.locator("#output").fill(markup);
  await press(page, "Judge");
  await shows(page, "#verdict", markup);
  await page.locator("#puzzle").fill(`6\n${markup}`);
  await shows(page, "#puzzle-error", markup);
  assert.equal(await page.locator("main img, main b").count(), 0);
});

pageTest("a dropped UTF-16 file is read", async (page) => {
  await dropFile(page, "1.in", Buffer.from("\ufeff7\r\n0\r\n0\r\n", "utf16le"));
  await shows(page, "#ending", "second 7");
});

pageTest("a huge board is shown in part, and says so", async (page) => {
  await page.locator("#puzzle").fill("1000000000 2 1 2 1 3 1 999999999 D");
  await shows(page, "#partial", "follows the head");
  await press(page, "Jump to the end");
  await isAt(page, 1999999999);
  await shows(page, "#cells", "(1000000000, 1000000000) (999999999, 1000000000)");
});
