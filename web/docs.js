// Shows openapi.yaml in Swagger UI.

/** @type {(settings: object) => void} */
const startViewer = Reflect.get(window, "SwaggerUIBundle");

startViewer({
  dom_id: "#viewer",
  // A relative address also holds behind a proxy's sub-path.
  url: new URL("openapi.yaml", location.href).href,
  // The default would send the document's address to another host.
  validatorUrl: null,
  tryItOutEnabled: true,
});
