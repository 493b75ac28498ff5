// usage: node site.js BROWSER FOLDER OBJECT...   Walks the page's main flow, and prints what Download gives.
import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { visit } from "./visit.js";

const [browser, folder, ...paths] = process.argv.slice(2);

const VIEWS = {
  IDs: "%uint",
  Symbols: "square",
  Interface: "main",
  Verdict: "ccepted",
  Translate: "@compute",
  Layout: "OpCapability",
};

await visit(browser, folder, async (page) => {
  const click = (selector) => page.locator(selector).click();
  const shows = (selector, text) => page.waitForSelector(`${selector} ::-p-text(${JSON.stringify(text)})`);
  const linked = (objects) => page.waitForSelector(`#app[data-link=ok][data-objects="${objects}"]`);

  await page.waitForSelector("#app[data-link=ok]");
  await click("#app >>> .cm-line");
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await page.keyboard.type("OpCapability Shadr ");
  await shows(".problems", "Shadr");

  await click('[aria-label="Remove all inputs"]');
  await (await page.$("input[type=file]")).uploadFile(...paths.map((path) => resolve(path)));
  await linked(paths.length);
  for (const [view, text] of Object.entries(VIEWS)) {
    await click(`[role=tab]::-p-text(${view})`);
    await shows("[role=tabpanel]", text);
  }

  await page.reload();
  await linked(paths.length);
  await shows(".inputs-pane", "maths.spv");
  await click('button[aria-label="Share"]');
  const link = await page.waitForFunction(() => document.querySelector(".share-link input")?.value);
  const url = await link.jsonValue();
  await page.goto("about:blank");
  await page.goto(url);
  await shows(".inputs-pane", "Shared link");
  await linked(paths.length);

  await click('button[aria-label="Download"]');
  const download = join(folder, "linked.spv");
  await expect
    .poll(() => statSync(download, { throwIfNoEntry: false })?.size ?? 0, { timeout: 60_000 })
    .toBeGreaterThan(0);
  process.stdout.write(readFileSync(download));
});
