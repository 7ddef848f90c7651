/** `scripts/templates.mjs` precompiles these imports, for the bundles and for the tests. */
declare module "*.hbs" {
  const render: (data: object) => string;
  export default render;
}
