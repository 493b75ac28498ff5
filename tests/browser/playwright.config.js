import { defineConfig } from "@playwright/test";
import { launchOptions } from "./site.js";

export default defineConfig({
  outputDir: "../../target/browser-tests",
  reporter: "list",
  forbidOnly: true,
  // Also where `--retries` is given to look into a race.
  failOnFlakyTests: true,
  // Generous, since no test is about speed and machines are shared.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions, viewport: { width: 1440, height: 900 }, serviceWorkers: "block", actionTimeout: 30_000 },
});
