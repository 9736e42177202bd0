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

  return {
    // This is the box "Send empty value", which ticks itself.
    components: { ParameterIncludeEmpty: () => null },
    wrapComponents: { RequestBody: withEmptyBoxes },
    statePlugins: { oas3: { wrapSelectors: { selectDefaultRequestBodyValue: valueAfterReset } } },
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
