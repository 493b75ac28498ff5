// usage: node bundle.js FOLDER OBJECT...   Prints the link that the bundled package makes.
import { readFileSync } from "node:fs";
import { visit } from "./visit.js";

const [folder, ...paths] = process.argv.slice(2);
const files = paths.map((path) => [...readFileSync(path)]);
await visit("chromium", folder, async (page) => {
  process.stdout.write(Uint8Array.from(await page.evaluate((bytes) => globalThis.linkFiles(bytes), files)));
});
