// Typing in WebKitGTK, which throws when a page changes its address too often. It is driven by WebDriver.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { serve } from "./servers.js";

const BACKSPACE = "\ue003";

async function eventually(what, probe) {
  for (let tries = 0; tries < 600; tries++) {
    if (await probe()) return;
    await sleep(50);
  }
  assert.fail(`gave up waiting until ${what}`);
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Returns a function that sends one command to a new browser. */
async function startWebKit(t) {
  const port = await freePort();
  const driver = spawn("xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`], { detached: true, stdio: "ignore" });
  t.after(() => process.kill(-driver.pid));
  const send = async (path, body) => {
    const reply = await fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body: JSON.stringify(body) });
    const { value } = await reply.json();
    assert.ok(reply.ok, JSON.stringify(value));
    return value;
  };
  await eventually("the driver answers", () => fetch(`http://127.0.0.1:${port}/status`).catch(() => null));
  const { sessionId } = await send("/session", { capabilities: {} });
  return (command, body = {}) => send(`/session/${sessionId}/${command}`, body);
}

test("WebKit keeps up with fast typing, and a reload keeps all of it", async (t) => {
  const server = await serve();
  t.after(server.stop);
  const browser = await startWebKit(t);
  const find = async (value) => Object.values(await browser("element", { using: "css selector", value }))[0];
  const read = (selector, property) =>
    browser("execute/sync", { script: "return document.querySelector(arguments[0])[arguments[1]]", args: [selector, property] });
  const ends = (second) => eventually(`the game ends at ${second}`, async () => (await read("#ending", "textContent")).includes(`second ${second}:`));
  const type = async (text) => browser(`element/${await find("#puzzle")}/value`, { text });

  await browser("url", { url: server.url });
  await ends(9);
  await browser(`element/${await find("#samples button:nth-child(3)")}/click`);
  await ends(13);
  const puzzle = `7 0 0 # ${"x".repeat(150)}`;
  await type(BACKSPACE.repeat((await read("#puzzle", "value")).length) + puzzle);
  await ends(7);

  await type(" end");
  await browser("refresh");
  await ends(7);
  assert.equal(await read("#puzzle", "value"), `${puzzle} end`);
});
