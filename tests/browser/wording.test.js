// What the page says is true, and is meant for a person in a browser.
import assert from "node:assert/strict";

import { judge, openSample3, pageTest, press, shows } from "./harness.js";

pageTest("the heading tells of a turn and of the crash, after which no turn is next", async (page) => {
  await openSample3(page);
  await page.locator("#second").fill("8");
  await shows(page, "#heading", "right, then turns D");
  await press(page, "Jump to the end");
  await shows(page, "#heading", "crashed into its tail");
  await shows(page, "#turns", "not made: 13 L");
  assert.doesNotMatch(await page.locator("#turns").textContent(), /next/);
});

pageTest("suspects are possible causes, clues are shown, and a large puzzle has neither", async (page) => {
  await openSample3(page);
  await judge(page, "answer: 21");
  await shows(page, "#causes", /Possible causes[^]*snake-judge test[^]*Perhaps your program/);
  await shows(page, "#clues", "Print the answer alone");
  await shows(page, "#verdict", "found “answer: 21”");

  await page.locator("#puzzle").fill("101 0 0");
  await judge(page, "100");
  await shows(page, "#no-suspects", "no known mistake was tried");
});

pageTest("no message speaks of curl or routes, or has backticks", async (page) => {
  for (const [text, said] of [
    ["", "there is no puzzle here"],
    ["613 413 D", "run together"],
    ["6 0 0\n6 0 0", "line 2: a second puzzle"],
    ["input=6", "URL-encoded"],
    ["6\nthree", "found “three”"],
    ['[{"size": 6}]', "start with “{”"],
  ]) {
    await page.locator("#puzzle").fill(text);
    await shows(page, "#puzzle-error", said);
    assert.doesNotMatch(await page.locator("main").innerText(), /curl|\/v1\/|`/);
  }
});

pageTest("a slip in JSON marks its line", async (page) => {
  const json = (apple, turn) => `{"size": 6,\n"apples": [[2, 2],\n${apple}],\n"turns": [\n[1, "D"],\n${turn}\n]}`;
  for (const [text, line] of [
    [json("[7, 7]", '[3, "L"]'), 3],
    [json("[3, 3]", '[3,\n"U"]'), 7],
    [json("[3, 3]", '{"second": 3}'), 6],
    [json("[3, 3],", '[3, "L"]'), 3],
    ['{"size": 6,\n"a/b": []}', 2],
  ]) {
    await page.locator("#puzzle").fill(text);
    await shows(page, "#puzzle-error", `Error: line ${line}: `);
    assert.ok(await page.locator("#marked-line").isVisible());
  }
});
