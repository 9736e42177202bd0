// `/docs` shows openapi.yaml, and sends real requests.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { PHONE, pageTest, press, shows } from "./harness.js";

/** Sends the operation's example, and waits for `text` in the reply. */
async function tryOperation(page, operation, text) {
  const block = page.locator(`#operations-default-${operation}`);
  await block.locator(".opblock-summary-control").click();
  await block.getByRole("button", { name: "Execute" }).click();
  await block.locator(".live-responses-table", { hasText: text }).waitFor();
}

async function openOperation(page, server, operation) {
  await page.goto(`${server.url}/docs`);
  const block = page.locator(`#operations-default-${operation}`);
  await block.locator(".opblock-summary-control").click();
  await block.getByRole("button", { name: "Execute" }).waitFor();
  return block;
}

/** The box passes its text on when it loses the focus. */
async function enterBody(block, text) {
  await block.locator("textarea").fill(text);
  await block.locator("textarea").blur();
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

/** Each operation that takes a form, with its other kinds of body, and a key of its reply. */
const WITH_FORMS = [
  ["simulate", ["text/plain", "application/json"], "end_second"],
  ["simulateBatch", ["text/plain", "application/json"], "results"],
  ["validate", ["text/plain", "application/json"], "violations"],
  ["judge", ["application/json"], "verdict"],
];

pageTest("only JSON and text are offered, and a route that was folded sends what its box shows", async (page, server) => {
  for (const [operation, types, key] of WITH_FORMS) {
    const block = await openOperation(page, server, operation);
    const choice = block.getByLabel("Request content type");
    assert.deepEqual(await choice.locator("option").allTextContents(), types);
    for (const type of types) {
      await choice.selectOption(type);
      assert.ok(key in (await execute(block)));
      await enterBody(block, (await block.locator("textarea").inputValue()).replace("6", "8"));
      await block.locator(".opblock-summary-control").click();
      await block.locator(".opblock-summary-control").click();
      const [sent, reply] = await Promise.all([page.waitForRequest(/\/v1\//), execute(block)]);
      assert.equal(sent.postData(), await block.locator("textarea").inputValue());
      assert.ok(key in reply);
    }
  }
});

pageTest("each route that takes a form shows a curl line that works", async (page, server, t) => {
  const cwd = await mkdtemp(join(tmpdir(), "snake-judge-"));
  t.after(() => rm(cwd, { recursive: true }));
  for (const name of ["1.in", "2.in"]) await writeFile(join(cwd, name), "7 0 0");
  await writeFile(join(cwd, "1.out"), "7");
  for (const [operation, , key] of WITH_FORMS) {
    const block = await openOperation(page, server, operation);
    const line = await block.locator(".opblock-description code", { hasText: "curl -F" }).innerText();
    const command = line.replace("localhost:8080", server.url);
    const reply = execSync(command, { cwd, env: { PATH: process.env.PATH }, stdio: "pipe" });
    assert.ok(key in JSON.parse(reply), `${line}: ${reply}`);
  }
});

pageTest("a missing or broken body replaces the last reply", async (page, server) => {
  for (const [operation, type, key] of [
    ["simulate", "text/plain", "end_second"],
    ["simulate", "application/json", "end_second"],
    ["judge", "application/json", "verdict"],
  ]) {
    for (const body of ["", '{"input": ']) {
      const block = await openOperation(page, server, operation);
      const reply = block.locator(".live-responses-table");
      await block.getByLabel("Request content type").selectOption(type);
      await execute(block);
      await reply.filter({ hasText: key }).waitFor();
      await enterBody(block, body);
      await block.getByRole("button", { name: "Execute" }).click();
      await reply.filter({ hasText: '"detail":', hasNotText: key }).waitFor();
    }
  }
});

pageTest(
  "on a phone, no route, schema or dialog is wider than the screen",
  async (page, server) => {
    const { width } = PHONE.viewport;
    await page.goto(`${server.url}/docs`);
    await tryOperation(page, "judge", "wrong_answer");
    for (const control of await page.locator(".opblock:not(#operations-default-judge) .opblock-summary-control").all()) {
      await control.click();
      await page.locator(".opblock-loading-animation").waitFor({ state: "detached" });
    }
    for (const schema of await page.locator(".models .json-schema-2020-12-accordion").all()) await schema.click();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);

    await press(page, "Authorize");
    for (const part of await page.locator(".modal-ux, .modal-ux :is(input, button)").all()) {
      const box = await part.boundingBox();
      assert.ok(box.x >= 0 && box.x + box.width <= width, JSON.stringify(box));
    }
  },
  PHONE,
);

pageTest("a long trace is shown as plain text, with no element for each word", async (page, server) => {
  const block = await openOperation(page, server, "simulate");
  await enterBody(block, "1000 0 0");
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
