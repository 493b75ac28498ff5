// usage: node site.js BROWSER FOLDER OBJECT...   Walks the page's main flow, and prints what Download gives.
import { expect } from "@playwright/test";
import { App } from "../browser/helpers.js";
import { visit } from "./visit.js";

const [browser, folder, ...paths] = process.argv.slice(2);
const patiently = { timeout: 60_000 };

await visit(browser, folder, async (page) => {
  const app = new App(page);
  await expect(app.root).toHaveAttribute("data-link", "ok", patiently);
  await app.setText("OpCapability Shadr", "failed");
  await expect(app.problems).toContainText("Shader");

  await app.button("Remove all inputs").click();
  await app.pick(paths);
  await expect(app.root).toHaveAttribute("data-objects", String(paths.length));
  for (const [view, text] of [
    ["IDs", "%uint"],
    ["Symbols", "square"],
    ["Interface", "main"],
    ["Verdict", "ccepted"],
    ["Layout", "OpCapability"],
  ]) {
    await app.show(view);
    await expect(app.view).toContainText(text, patiently);
  }

  await page.reload();
  await expect(app.inputs).toHaveCount(paths.length, patiently);
  await app.button("Share").click();
  const link = page.getByRole("textbox", { name: "Link" });
  await expect(link).toHaveValue(/#spv1\./, patiently);
  const url = await link.inputValue();
  await page.goto("about:blank");
  await page.goto(url);
  await expect(page.getByRole("heading", { name: /Shared link/ })).toBeVisible(patiently);
  await app.settled();
  process.stdout.write(await app.download());
});
