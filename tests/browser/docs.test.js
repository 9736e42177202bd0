// `/docs` shows openapi.yaml, and sends real requests.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";

import { pageTest, press, shows } from "./harness.js";

/** Sends the operation's example, and waits for `text` in the reply. */
async function tryOperation(page, operation, text) {
  const block = page.locator(`#operations-default-${operation}`);
  await block.locator(".opblock-summary-control").click();
  await block.getByRole("button", { name: "Execute" }).click();
  await block.locator(".live-responses-table", { hasText: text }).waitFor();
}

const file = (text) => ({ name: "file.txt", mimeType: "text/plain", buffer: Buffer.from(text) });

/** Opens `/docs` at the operation, with its form chosen and these texts picked as its files. */
async function openForm(page, server, operation, files) {
  await page.goto(`${server.url}/docs`);
  const block = page.locator(`#operations-default-${operation}`);
  await block.locator(".opblock-summary-control").click();
  await block.getByLabel("Request content type").selectOption("multipart/form-data");
  for (const [name, text] of Object.entries(files)) await field(block, name).setInputFiles(file(text));
  return block;
}

const field = (block, name) => block.locator(`[data-property-name=${name}] input:not([type=checkbox])`);

/** A box passes its text on when it loses the focus. */
async function enter(block, name, text) {
  await field(block, name).fill(text);
  await field(block, name).blur();
}

/** Returns the JSON of the reply, which has to have that status. */
async function execute(block, status = 200) {
  const [reply] = await Promise.all([
    block.page().waitForResponse(/\/v1\//),
    block.getByRole("button", { name: "Execute" }).click(),
  ]);
  assert.equal(reply.status(), status, await reply.text());
  return reply.json();
}

pageTest("every form works with only its files, and requires only the puzzle", async (page, server) => {
  for (const [operation, pick, expected] of [
    ["simulate", (reply) => reply.end_second, 7],
    ["simulateBatch", (reply) => reply.results[0].end_second, 7],
    ["validate", (reply) => reply.canonical, "7\n0\n0\n"],
    ["judge", (reply) => reply.verdict, "accepted"],
  ]) {
    const files = operation === "judge" ? { input: "7 0 0", output: "7" } : { input: "7 0 0" };
    const block = await openForm(page, server, operation, files);
    const required = block.locator("tr[data-property-name]", { has: page.locator(".required") });
    assert.deepEqual(await required.evaluateAll((rows) => rows.map((row) => row.dataset.propertyName)), ["input"]);
    assert.equal(pick(await execute(block)), expected);
  }
});

pageTest("a box is sent while it is filled, and Reset keeps the files that are shown", async (page, server) => {
  const block = await openForm(page, server, "judge", { input: "7 0 0", output: "7" });
  for (const empty of [() => enter(block, "exit_code", ""), () => block.getByRole("button", { name: "Reset" }).click()]) {
    await enter(block, "exit_code", "3");
    assert.equal((await execute(block)).verdict, "runtime_error");
    await empty();
    assert.equal(await field(block, "exit_code").inputValue(), "");
    const { verdict, expected } = await execute(block);
    assert.deepEqual([verdict, expected], ["accepted", 7]);
  }
});

pageTest("a failure is judged without an output, and a missing input replaces the last reply", async (page, server) => {
  const block = await openForm(page, server, "judge", { input: "7 0 0", output: "7" });
  const reply = block.locator(".live-responses-table");
  assert.equal((await execute(block)).verdict, "accepted");
  await field(block, "output").setInputFiles([]);
  await enter(block, "failure", "runtime_error");
  assert.equal((await execute(block)).verdict, "runtime_error");

  await field(block, "input").setInputFiles([]);
  await execute(block, 400);
  await reply.filter({ hasText: /"detail": .*input/ }).waitFor();
  assert.doesNotMatch(await reply.textContent(), /verdict/);
});

pageTest("an empty form is told what it lacks", async (page, server) => {
  for (const [operation, lacking] of [
    ["simulate", "send the puzzle"],
    ["simulateBatch", "has no cases"],
    ["validate", "send the puzzle"],
    ["judge", "has no `input`"],
  ]) {
    const block = await openForm(page, server, operation, {});
    await block.getByRole("button", { name: "Execute" }).click();
    await block.locator(".live-responses-table", { hasText: lacking }).waitFor();
  }
});

pageTest("after a form, the box for JSON or text holds its example again", async (page, server) => {
  for (const [operation, type, example, key] of [
    ["simulate", "text/plain", /^6\n3\n/, "end_second"],
    ["simulateBatch", "application/json", /^{\s+"cases"/, "results"],
    ["validate", "text/plain", /^6\n0\n1\n3 d\n$/, "violations"],
    ["judge", "application/json", /"input": "6 0 1 3 D"/, "verdict"],
  ]) {
    for (const files of [{}, { input: "7 0 0" }]) {
      const block = await openForm(page, server, operation, files);
      await block.getByLabel("Request content type").selectOption(type);
      assert.match(await block.locator("textarea").inputValue(), example);
      assert.ok(key in (await execute(block)));
    }
  }
});

pageTest("a long trace is shown as plain text, with no element for each word", async (page, server) => {
  const block = await openForm(page, server, "simulate", { input: "1000 0 0" });
  await block.locator("[data-param-name=trace] select").selectOption("true");
  assert.equal((await execute(block)).trace.length, 1000);
  const shown = block.locator(".live-responses-table pre", { hasText: '"second": 1000' });
  await shown.waitFor();
  assert.equal(await shown.locator("span").count(), 0);
});

pageTest("the introduction explains a puzzle and the token, and no example is a placeholder", async (page, server) => {
  await page.goto(`${server.url}/docs`);
  for (const words of ["A puzzle is", "(row, column)", "Authorize"]) await shows(page, ".info", words);
  assert.equal((await page.locator(".info .renderedMarkdown pre").innerText()).trim(), "6\n1\n3 4\n2\n3 D\n15 L");
  for (const block of await page.locator(".opblock").all()) {
    await block.locator(".opblock-summary-control").click();
    await block.locator(".responses-table").waitFor();
    for (const example of await block.locator(".example").allTextContents()) assert.doesNotMatch(example, /^string$|"string"/);
  }
  const target = (name) => page.getByRole("link", { name }).evaluate((link) => link.href);
  assert.equal(await target("replay page"), `${server.url}/`);
  assert.match(await (await fetch(await target("Apache licence"))).text(), /Apache License\s+Version 2.0/);
  assert.match(await (await fetch(await target("notice"))).text(), /SmartBear/);
  const bundle = await (await fetch(`${server.url}/assets/swagger-ui-bundle.js`)).text();
  const notices = `${server.url}/assets/${bundle.match(/see (\S+LICENSE\.txt)/)[1]}`;
  assert.match(await (await fetch(notices)).text(), /@license React/);
});

pageTest(
  "the page links to the viewer, where a request can be tried with the token",
  async (page) => {
    await page.getByRole("link", { name: "API" }).click();
    await tryOperation(page, "validate", "this server needs a token");

    await press(page, "Authorize");
    await page.locator("#auth-bearer-value").fill("sesame");
    await press(page, "Apply credentials");
    await press(page, "Close");
    await tryOperation(page, "simulate", '"end_second": 9');
    await tryOperation(page, "judge", '"verdict": "wrong_answer"');
  },
  { env: { SNAKE_JUDGE_TOKEN: "sesame" } },
);

pageTest("the viewer works behind a proxy's sub-path", async (firstPage, server, t) => {
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith("/judge/")) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const forwarded = request(server.url + incoming.url.slice("/judge".length), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(forwarded);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const page = await firstPage.context().browser().newPage();
  t.after(() => page.close().then(() => proxy.close()));

  const base = `http://127.0.0.1:${proxy.address().port}/judge/`;
  const outside = [];
  page.on("request", (sent) => sent.url().startsWith(base) || outside.push(sent.url()));
  await page.goto(base);
  await page.getByRole("link", { name: "API" }).click();
  await shows(page, ".title", "snake-judge");
  assert.equal(await page.getByRole("link", { name: "replay page" }).evaluate((link) => link.href), base);
  await tryOperation(page, "simulate", '"end_second": 9');
  assert.deepEqual(outside, []);
});
