// Shows openapi.yaml in Swagger UI.

/** @type {(settings: object) => void} */
const startViewer = Reflect.get(window, "SwaggerUIBundle");

const FORM = "multipart/form-data";

/**
 * @typedef {{contentType: string, fn: object}} BodyProps
 * @typedef {{toJS: () => Record<string, {value: unknown}>}} FormValues
 * @typedef {object} Viewer The parts of Swagger UI that the plugin uses.
 * @property {{createElement: (component: unknown, props: object) => unknown}} React
 * @property {BodySelectors} oas3Selectors
 * @property {{setRequestBodyValue: (change: Change) => unknown}} oas3Actions
 * @typedef {{value: unknown, pathMethod: string[]}} Change
 * @typedef {object} BodySelectors Each takes an operation's path and method.
 * @property {(...operation: string[]) => string} requestContentType
 * @property {(...operation: string[]) => FormValues} requestBodyValue
 */

/**
 * Makes a form send what it shows, and nothing for an empty box.
 * @param {Viewer} viewer
 */
function plainForms(viewer) {
  /** @type {(Original: unknown) => (props: BodyProps) => unknown} */
  const withEmptyBoxes = (Original) => (props) => {
    const fn = props.contentType === FORM ? { ...props.fn, getSampleSchema: () => "" } : props.fn;
    return viewer.React.createElement(Original, { ...props, fn });
  };

  /**
   * Reset can't clear a file's field, so it empties only the boxes.
   * @type {(original: (...operation: string[]) => string) => (state: unknown, ...operation: string[]) => string}
   */
  const valueAfterReset = (original) => (_state, ...operation) => {
    if (viewer.oas3Selectors.requestContentType(...operation) !== FORM) return original(...operation);
    const fields = Object.entries(viewer.oas3Selectors.requestBodyValue(...operation).toJS());
    const boxes = fields.filter(([, { value }]) => typeof value === "string");
    return JSON.stringify(Object.fromEntries(boxes.map(([name]) => [name, ""])));
  };

  /**
   * A form's values would otherwise be written into the box for JSON or text.
   * @type {(original: (change: Change) => unknown) => (change: Change) => unknown}
   */
  const forgettingTheForm = (original) => (change) => {
    const { pathMethod } = change;
    const wasForm = viewer.oas3Selectors.requestContentType(...pathMethod) === FORM;
    if (wasForm) viewer.oas3Actions.setRequestBodyValue({ value: undefined, pathMethod });
    return original(change);
  };

  // Swagger UI shows no fault of a file's field, and leaves the last reply on the screen. So every
  // body is sent, and the server's reply says what is missing.
  const withoutChecks = { validateBeforeExecute: () => () => true, validateShallowRequired: () => () => [] };

  return {
    // This is the box "Send empty value", which ticks itself.
    components: { ParameterIncludeEmpty: () => null },
    wrapComponents: { RequestBody: withEmptyBoxes },
    statePlugins: {
      oas3: {
        wrapActions: { setRequestContentType: forgettingTheForm },
        wrapSelectors: { ...withoutChecks, selectDefaultRequestBodyValue: valueAfterReset },
      },
    },
  };
}

startViewer({
  dom_id: "#viewer",
  // A relative address also holds behind a proxy's sub-path.
  url: new URL("openapi.yaml", location.href).href,
  // The default would send the document's address to another host.
  validatorUrl: null,
  tryItOutEnabled: true,
  // Colouring a trace of 1,000 steps takes most of a minute.
  syntaxHighlight: false,
  plugins: [plainForms],
});
