// Every part can be seen and reached, at every size and by every means.
import assert from "node:assert/strict";

import axe from "axe-core";

import { isAt, judge, openSample3, pageTest, picture, press, shows } from "./harness.js";

const SIZES = [[320, 640], [390, 720], [844, 390], [960, 940], [1024, 768], [1280, 800]];

/** In the page: the controls that are covered, cut off or small, and the cards that overlap. */
function findLayoutFaults() {
  const faults = [];
  for (const control of document.querySelectorAll("button, input, select, textarea")) {
    if (!control.checkVisibility()) continue;
    const target = control.closest("label") ?? control;
    target.scrollIntoView({ block: "center" });
    const { left, top, right, width, height } = target.getBoundingClientRect();
    const name = control.id || control.textContent;
    if (!target.contains(document.elementFromPoint(left + width / 2, top + height / 2))) faults.push(`${name} is covered`);
    if (left < 0 || right > innerWidth) faults.push(`${name} is cut off`);
    if (Math.min(width, height) < 44) faults.push(`${name} is small`);
  }
  const cards = [...document.querySelectorAll("main .card")].map((card) => [card.id, card.getBoundingClientRect()]);
  for (const [index, [id, a]] of cards.entries()) {
    for (const [other, b] of cards.slice(index + 1)) {
      if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) faults.push(`${id} is on ${other}`);
    }
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  return faults;
}

for (const [width, height] of SIZES) {
  pageTest(
    `at ${width}×${height} every control is in reach, and axe finds nothing serious`,
    async (page) => {
      await page.locator("#puzzle").fill("note\n100 1 1 5 2 3 D 9 R");
      await shows(page, "#warnings", "note");
      await judge(page, "debug 12");
      await shows(page, "#suspects", "Go to second");
      assert.deepEqual(await page.evaluate(findLayoutFaults), []);

      const boxes = await Promise.all(["#second", "#board", "#play"].map((id) => page.locator(id).boundingBox()));
      const span = Math.max(...boxes.map((box) => box.y + box.height)) - Math.min(...boxes.map((box) => box.y));
      assert.ok(span <= height, "the second, the board and Play fit on one screen");
      const [editor, ending] = await Promise.all(["#puzzle", "#ending"].map((id) => page.locator(id).boundingBox()));
      assert.ok(ending.y - editor.y - editor.height < 250, "the result is near the editor");

      await page.evaluate(axe.source);
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        const { violations } = await page.evaluate(() => globalThis.axe.run());
        const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
        assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
      }
    },
    { viewport: { width, height } },
  );
}

pageTest("a large board has a close view, and a second can be typed", async (page) => {
  await page.locator("#puzzle").fill("100 0 1 60 D");
  await shows(page, "#ending", "second 160");
  await page.getByLabel("Second", { exact: true }).fill("123");
  await isAt(page, 123);
  const whole = await picture(page);
  await page.getByLabel("Close view").check();
  assert.notEqual(await picture(page), whole);

  await page.locator("#second").fill("999");
  await page.locator("#second").press("Enter");
  await isAt(page, 160);
});

pageTest("Space plays after a click on a sample, and the arrows step after the speed menu", async (page) => {
  await openSample3(page);
  await page.getByLabel("Speed").focus();
  await page.getByLabel("Speed").selectOption("100");
  await page.keyboard.press("Space");
  await isAt(page, 13);

  await page.getByLabel("Speed").focus();
  await page.keyboard.press("ArrowLeft");
  await isAt(page, 12);
  assert.equal(await page.getByLabel("Speed").inputValue(), "100");

  await press(page, "Sample 2");
  await shows(page, "#ending", "second 21");
  await page.keyboard.press("Space");
  await isAt(page, 21);
});

pageTest("Space still presses a button that was reached by keyboard", async (page) => {
  await page.getByRole("button", { name: "Sample 2" }).press("Space");
  await shows(page, "#ending", "second 21");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Sample 2");
});

pageTest("a click selects the second, and Space plays after Enter", async (page) => {
  await openSample3(page);
  await page.getByRole("slider").fill("10");
  await page.locator("#second").click({ position: { x: 14, y: 20 } });
  await page.keyboard.type("7");
  await page.keyboard.press("Enter");
  await isAt(page, 7);
  await page.keyboard.press("Space");
  await isAt(page, 13);
});

pageTest(
  "after a long paste, the marked line is in sight",
  async (page) => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), `6\n1\n7 7\n${"# note\n".repeat(200)}`);
    await page.locator("#puzzle").press("ControlOrMeta+a");
    await page.keyboard.press("ControlOrMeta+v");
    await shows(page, "#puzzle-error", "line 3");
    const [field, mark] = await Promise.all(["#puzzle", "#marked-line"].map((id) => page.locator(id).boundingBox()));
    assert.ok(mark.y >= field.y && mark.y + mark.height <= field.y + field.height);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);
