// Shows openapi.yaml in Swagger UI.

/** @type {(settings: object) => void} */
const startViewer = Reflect.get(window, "SwaggerUIBundle");

/** @typedef {{paths: Record<string, {post?: {requestBody: {content: Record<string, unknown>}}}>}} OpenApi */

/**
 * Swagger UI's forms don't always send what they show, so the page offers none.
 * @param {OpenApi} api
 */
function withoutForms(api) {
  for (const { post } of Object.values(api.paths)) delete post?.requestBody.content["multipart/form-data"];
  return api;
}

/** @type {(original: (api: OpenApi) => unknown) => (api: OpenApi) => unknown} */
const updateJsonSpec = (original) => (api) => original(withoutForms(api));

// Swagger UI shows no fault of a body that it refuses to send, and leaves the last reply on the screen.
// So every body is sent, and the server's reply says what is wrong.
const withoutChecks = { validateBeforeExecute: () => () => true, validateShallowRequired: () => () => [] };

startViewer({
  dom_id: "#viewer",
  // A relative address also holds behind a proxy's sub-path.
  url: new URL("openapi.yaml", location.href).href,
  // The default would send the document's address to another host.
  validatorUrl: null,
  tryItOutEnabled: true,
  // Colouring a trace of 1,000 steps takes most of a minute.
  syntaxHighlight: false,
  plugins: [{ statePlugins: { spec: { wrapActions: { updateJsonSpec } }, oas3: { wrapSelectors: withoutChecks } } }],
});
