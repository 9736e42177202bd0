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
  await tryOperation(page, "simulate", '"end_second": 9');
  assert.deepEqual(outside, []);
});
