import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { ROOT, serve } from "./site.js";

export { expect };

/** A file under tests/data. */
export const data = (path) => join(ROOT, "tests/data", path);

export const CHAIN = ["main", "lighting", "noise"].map((name) => data(`objects/glsl-chain-15/${name}.spv`));

/** The inputs `names` of a folder under tests/data/cases. */
export const caseFiles = (folder, ...names) => names.map((name) => data(`cases/${folder}/${name}.spvasm`));

/** A file for `App.pick` that exists only in the test. */
export const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

export const SPVLD = process.env.SPVLD ?? join(ROOT, "target/debug/spvld");

/** What the CLI writes to standard output. */
export const cli = (...args) => execFileSync(SPVLD, args, { maxBuffer: 1 << 30 });

/** The page, as a visitor handles it. */
export class App {
  constructor(page) {
    this.page = page;
    this.root = page.locator("#app");
    this.editor = page.getByRole("textbox", { name: "Assembly" });
    this.inputs = page.locator(".input-name");
    this.view = page.getByRole("tabpanel");
    this.rows = this.view.getByRole("listbox").getByRole("option");
    this.selectedRow = this.view.getByRole("listbox").getByRole("option", { selected: true });
    this.details = page.getByRole("region", { name: "Selection" });
    this.problems = page.getByRole("region", { name: "Problems" });
  }

  async open(url) {
    await this.page.goto(url);
    await this.settled();
    await this.whole();
  }

  /** Once the draft is saved, since the browser would ask a visitor to wait for that. */
  async reload() {
    await expect.poll(() => this.mayLeave()).toBe(true);
    await this.page.reload();
    await this.whole();
  }

  mayLeave() {
    return this.page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  /** Waits for the parts that are fetched after the first result, since each moves or replaces something. */
  async whole() {
    for (const part of [this.button("Lessons"), this.button("Share"), this.page.locator("[data-verdict]")])
      await part.waitFor({ state: "attached" });
    await expect(this.page.locator(".editor.preview")).toHaveCount(0);
    // `fonts.ready` would not wait for a font that no layout has asked for yet.
    await this.page.evaluate(async () => void (await document.fonts.load('1em "JetBrains Mono"')));
  }

  /** Waits for the result of the latest change, and checks that it is `ok` or `failed`. */
  async settled(outcome = "ok") {
    await expect(this.root).not.toHaveAttribute("data-link", "busy");
    await expect(this.root).toHaveAttribute("data-link", outcome);
  }

  /** Picks files, whatever their link then gives. */
  async add(files) {
    await this.page.locator("input[type=file]").setInputFiles(files);
    await expect(this.root).not.toHaveAttribute("data-link", "busy");
  }

  async pick(files, outcome) {
    await this.add(files);
    await this.settled(outcome);
  }

  /** Sets link options in their form. Each is in one piece, as in `--keep=shade`. */
  async setOptions(flags, outcome) {
    await this.button("Link options").click();
    const form = this.page.getByRole("dialog", { name: "Link options" });
    for (const flag of flags) {
      const [name, value] = flag.split(/=(.*)/);
      const field = form.locator("label", { has: this.page.getByText(name, { exact: true }) }).locator("input, select");
      if (value === undefined) await field.check();
      else if (await field.evaluate((element) => element.matches("select"))) await field.selectOption(value);
      else {
        await field.fill(value);
        await field.press("Enter");
      }
    }
    await this.page.keyboard.press("Escape");
    await this.settled(outcome);
  }

  async drop(paths, outcome) {
    const files = paths.map((path) => [basename(path), [...readFileSync(path)]]);
    const dataTransfer = await this.page.evaluateHandle((all) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of all) transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    }, files);
    await this.page.dispatchEvent("footer", "drop", { dataTransfer });
    await this.settled(outcome);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  show(view) {
    return this.page.getByRole("tab", { name: view }).click();
  }

  /** A part of the Verdict view. */
  stage(name) {
    return this.view.getByRole("listitem", { name, exact: true });
  }

  /** In the Layout view. The first match is selected. */
  search(text) {
    return this.view.getByRole("searchbox", { name: "Search", exact: true }).fill(text);
  }

  async setText(text, outcome) {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.settled(outcome);
  }

  /** The bytes that a click on `button` downloads. */
  async download(button = this.button("Download")) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return readFileSync(await download.path());
  }

  async expectAccessible() {
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    expect(
      violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html + node.failureSummary).slice(0, 3)}`),
    ).toEqual([]);
  }
}

export const test = base.extend({
  site: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serve();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],

  /** The page on its opening example. Any uncaught error, refused resource or request to another site fails the test. */
  app: async ({ page, site }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().includes(new URL(site.url).origin) || faults.push(request.url()));
    const app = new App(page);
    await app.open(site.url);
    await use(app);
    expect(faults).toEqual([]);
  },
});
