// What the page says is true, and is meant for a person in a browser.
import assert from "node:assert/strict";

import { dropFile, isAt, judge, openSample3, pageTest, press, shows } from "./harness.js";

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
    ["예제 입력 2: 10 4 1 2", "found no line that starts with a number (the last is “예제 입력 2: 10 4 1 2”)"],
    ["# 6 0 0", "found only comments"],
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

pageTest("a slip in a puzzle that is written within one line marks that line", async (page) => {
  for (const [text, place, line] of [
    ['{\n"input": "6\\n1\\n7 7\\n0"\n\n}', "line 2, in line 3 of “input”: the apple", 2],
    ['\n{\n"input": "{\\"size\\": 0}"}', "line 3: ", 3],
    ["# a \\n note\n6\\n1\\n7 7\n0\n\n", "line 2, part 3: the apple", 2],
  ]) {
    await page.locator("#puzzle").fill(text);
    await shows(page, "#puzzle-error", `Error: ${place}`);
    const [field, mark] = await Promise.all(["#puzzle", "#marked-line"].map((id) => page.locator(id).boundingBox()));
    assert.equal(Math.round((mark.y - field.y) / mark.height) + 1, line);
  }
});

pageTest(
  "an output that is too large is not blamed on the puzzle",
  async (page) => {
    await judge(page, "9".repeat(2000));
    await shows(page, "#verdict", "the output is too large");
    await page.locator("#puzzle").fill(`6 0 0 # ${"x".repeat(2000)}`);
    await judge(page, "6");
    await shows(page, "#verdict", "correct the puzzle first");
  },
  { env: { SNAKE_JUDGE_MAX_BODY_BYTES: "1000" } },
);

pageTest("more than three causes are folded, and the page says why", async (page) => {
  await page.locator("#puzzle").fill("2 0 1 1 D");
  await judge(page, "2");
  await shows(page, "#many-causes", "9 known mistakes give this output, so it doesn’t tell them apart");
  assert.ok(await page.locator("#suspects").isHidden());
  await page.locator("#suspects-toggle").press("Space");
  await page.locator("#suspects").waitFor();

  await openSample3(page);
  await judge(page, "14");
  await shows(page, "#suspects", "turns_too_late");
  assert.equal(await page.locator("#suspects li").count(), 3);
  assert.ok(await page.locator("#many-causes").isHidden());
});

pageTest("a dropped folder, picture or binary file gets a plain message, and the puzzle stays", async (page) => {
  await isAt(page, 0);
  await dropFile(page, "board.png", [137, 80, 78, 71], "image/png");
  await shows(page, "#drop-error", "“board.png” is a picture");
  await dropFile(page, "tests.zip", [80, 75, 3, 4, 0, 0]);
  await shows(page, "#drop-error", "“tests.zip” is not text");

  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [import.meta.dirname], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: 100, y: 200, data });
  }
  await shows(page, "#drop-error", "“browser” is a folder");
  await shows(page, "#ending", "second 9");
  await openSample3(page);
  assert.ok(await page.locator("#drop-error").isHidden());
});
