import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";

import { launchChromium, serve } from "./servers.js";

test("a page of another origin can call the API only if it is listed", async (t) => {
  const site = createServer((_, response) => response.end("a course's page")).listen(0, "127.0.0.1");
  await once(site, "listening");
  const origin = `http://127.0.0.1:${site.address().port}`;
  const listing = await serve({ SNAKE_JUDGE_CORS_ORIGIN: origin, SNAKE_JUDGE_TOKEN: "sesame" });
  const closed = await serve();
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), listing.stop(), closed.stop(), site.close()]));

  const page = await browser.newPage();
  await page.goto(origin);
  const call = (url, token) =>
    page.evaluate(
      async ([url, token]) => {
        const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
        const reply = await fetch(`${url}/v1/simulate?trace_limit=1`, { method: "POST", headers, body: '{"size": 6}' });
        const body = await reply.json();
        return [body.end_second ?? body.code, reply.headers.has("Link"), reply.headers.has("X-Request-Id")];
      },
      [url, token],
    );

  assert.deepEqual(await call(listing.url, "sesame"), [6, true, true]);
  assert.deepEqual(await call(listing.url, "guess"), ["unauthorized", false, true]);
  await assert.rejects(call(closed.url, "sesame"), /Failed to fetch/);
});
