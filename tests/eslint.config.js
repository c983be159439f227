import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["test-results/"] },
  js.configs.recommended,
  // Tests run in Node, and hand functions to the page.
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // Playwright reads a fixture's needs from its first parameter, even when there are none.
  { rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] } },
];
