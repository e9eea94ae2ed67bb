import js from "@eslint/js";
import globals from "globals";

// Paths are from the root of the repository, where `npm run lint` starts ESLint.
export default [
  js.configs.recommended,
  {
    files: ["src/docgen/assets/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    // The tests run in Node, and send functions to the browser.
    files: ["tests/browser/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
