// Calls every operation with the generated types: node call.js URL
import assert from "node:assert/strict";

import createClient from "openapi-fetch";

import type { components, paths } from "./schema.js";

type Schemas = components["schemas"];

// @ts-expect-error A number is no case.
export const badBatch: Schemas["Batch"] = { cases: [42] };
// @ts-expect-error There is no such failure.
export const badCase: Schemas["Case"] = { input: "6 0 0", failure: "segfault" };

// Naming the media type leaves out the text form of a reply.
const client = createClient<paths, `application/${string}json`>({ baseUrl: process.argv[2] });
const puzzle: Schemas["PuzzleObject"] = { size: 6, apples: [[3, 4]], turns: [[3, "D"]] };

const game = await client.POST("/v1/simulate", { body: puzzle });
assert.deepEqual([game.data?.end_second, game.data?.trace], [9, undefined]);
const traced = await client.POST("/v1/simulate", { body: puzzle, params: { query: { trace_limit: 4 } } });
assert.equal(traced.data?.trace_next, 5);

const games = await client.POST("/v1/simulate/batch", { body: { cases: [{ input: puzzle }, { input: "junk" }] } });
const outcomes = games.data?.results.map((one) => ("end_second" in one ? one.end_second : one.error.code));
assert.deepEqual(outcomes, [9, "empty_input"]);

const judged = await client.POST("/v1/judge", { body: { input: puzzle, output: 9 } });
assert.equal(judged.data?.verdict, "accepted");
assert.equal((await client.POST("/v1/validate", { body: puzzle })).data?.valid, true);

const suite = await client.GET("/v1/tests");
const cases = (suite.data?.cases ?? []).map((test) => ({ input: test.input, output: test.expected }));
assert.equal((await client.POST("/v1/judge/batch", { body: { cases } })).data?.passed, 50);

assert.equal((await client.GET("/healthz")).data?.status, "ok");
const anyType = createClient<paths>({ baseUrl: process.argv[2] });
for (const reply of [
  await anyType.GET("/metrics", { parseAs: "text" }),
  await anyType.GET("/openapi.yaml", { parseAs: "text" }),
  await anyType.GET("/docs", { parseAs: "text" }),
  await anyType.GET("/", { parseAs: "text" }),
  await anyType.GET("/assets/{file}", { params: { path: { file: "style.css" } }, parseAs: "text" }),
]) {
  assert.ok(reply.response.ok && reply.data);
}
