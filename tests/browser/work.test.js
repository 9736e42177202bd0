// The page never loses what the user has entered, or their place in it.
import assert from "node:assert/strict";

import { isAt, openSample3, pageTest, press, shows } from "./harness.js";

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
