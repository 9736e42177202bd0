// The judge and the browser, as the tests start them.
import { spawn } from "node:child_process";
import { once } from "node:events";

import { chromium } from "playwright-core";

/** Starts the judge on a free port, or on `address`. */
export async function serve(env = {}, address = "127.0.0.1:0") {
  const child = spawn(process.env.JUDGE, ["serve", "--listen", address], { env });
  const [log] = await once(child.stderr, "data");
  child.stderr.resume();
  const stop = async () => {
    if (child.exitCode === null && child.kill()) await once(child, "exit");
  };
  return { url: String(log).match(/http:\S+/)[0], stop };
}

export const launchChromium = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-quic"],
    // A user's browser limits how often a page may change its address.
    ignoreDefaultArgs: ["--disable-ipc-flooding-protection"],
  });
