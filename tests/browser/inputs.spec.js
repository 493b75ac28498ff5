import { readdirSync, readFileSync } from "node:fs";
import { CHAIN, cli, data, expect, file, test } from "./helpers.js";

const NO_MODULE = ["fragment.txt", "filecheck.txt"];

test("every input form links as it does in the CLI", async ({ app }) => {
  const names = readdirSync(data("forms"));
  expect(names.length).toBeGreaterThan(15);
  for (const name of names) {
    const path = data(`forms/${name}`);
    await app.pick(path, NO_MODULE.includes(name) ? "failed" : "ok");
    if (NO_MODULE.includes(name)) await expect(app.problems).toContainText(/excerpt|comments/);
    else expect((await app.download()).equals(cli("link", path, "-o", "-")), name).toBe(true);
    while ((await app.inputs.count()) > 0)
      await app.page
        .locator(".input")
        .first()
        .getByRole("button", { name: /^Remove/ })
        .click();
  }
});

test("text pasted anywhere becomes an input", async ({ app, page }) => {
  const text = readFileSync(data("forms/c-array.txt"), "utf8");
  await page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
  await app.settled();
  await expect(app.inputs).toHaveText(["pasted.spvasm"]);
  expect((await app.download()).equals(cli("link", data("forms/c-array.txt"), "-o", "-"))).toBe(true);
});

test("a dump pasted into the editor links, and can be shown as assembly", async ({ app }) => {
  await app.button("Remove main.spvasm").click();
  await app.setText(readFileSync(data("forms/xxd.txt"), "utf8"));
  await app.button("Show as assembly").click();
  await expect(app.editor).toContainText("OpMemoryModel");
  await app.settled();
});

test("a dropped folder gives its files under their paths", async ({ app, page, context }) => {
  const client = await context.newCDPSession(page);
  const drag = { x: 900, y: 500, data: { items: [], files: [data("cases/struct-names")], dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"]) await client.send("Input.dispatchDragEvent", { type, ...drag });
  await expect(app.inputs).toHaveText(["struct-names/a.spvasm", "struct-names/b.spvasm"]);
  await expect(page.getByRole("status").first()).toContainText("struct-names/expect.txt");
  await app.settled();
});

test("inputs are renamed, reordered, switched off and removed, with undo", async ({ app, page }) => {
  await app.pick(CHAIN);
  await app.button("Rename main.spv").click();
  await page.keyboard.type("first.spv\n");
  await app.button("Move first.spv down").click();
  await expect(app.inputs).toHaveText(["lighting.spv", "first.spv", "noise.spv"]);
  await app.settled();
  expect((await app.download()).equals(cli("link", CHAIN[1], CHAIN[0], CHAIN[2], "-o", "-"))).toBe(true);
  await app.inputs.last().dragTo(app.inputs.first());
  await expect(app.inputs).toHaveText(["noise.spv", "lighting.spv", "first.spv"]);
  await page.getByRole("checkbox", { name: "Link noise.spv" }).uncheck();
  await app.settled("failed");
  await expect(app.root).toHaveAttribute("data-objects", "2");
  await app.button("Remove lighting.spv").click();
  for (const change of ["remove", "switch off", "move", "move", "rename"]) await app.button(`Undo ${change}`).click();
  await expect(app.inputs).toHaveText(["main.spv", "lighting.spv", "noise.spv"]);
  await app.settled();
});

test("undoing a new object keeps what was typed into it, switched off", async ({ app, page }) => {
  await app.button("New object").click();
  await app.setText("OpCapability Shadr", "failed");
  await app.button("Undo add").click();
  await app.settled();
  await expect(page.getByRole("checkbox", { name: "Link object.spvasm" })).not.toBeChecked();
  await expect(app.editor).toHaveText("OpCapability Shadr");
});

test("every link option of the CLI is in the form, and gives the CLI's bytes", async ({ app, page }) => {
  const files = ["main", "maths"].map((name) => data(`objects/awkward/glsl-placeholder/${name}.spv`));
  await app.pick(files, "failed");
  await app.button("Link options").click();
  const form = page.getByRole("dialog", { name: "Link options" });
  await form.getByText("--keep").waitFor();
  const names = await form.locator("label > code").allTextContents();
  const onlyCli = ["--output", "--emit", "--check", "--map", "--help", "--version", "--use-highest-version", "--color"];
  const isForCheck = (name) => name.endsWith("-layout");
  const ofCli = cli("link", "--help")
    .toString()
    .match(/(?<=^ {2}(?:-\w, | {4}))--[a-z-]+/gm);
  expect(names.toSorted()).toEqual(ofCli.filter((name) => !onlyCli.includes(name) && !isForCheck(name)).toSorted());
  await page.keyboard.press("Escape");
  const flags = ["--import=square", "--import=addBias", "--strip-debug", "--target-env=vulkan1.3"];
  await app.setOptions(flags);
  expect((await app.download()).equals(cli("link", ...flags, ...files, "-o", "-"))).toBe(true);
});

test("a malformed option is a problem, and can be removed", async ({ app }) => {
  await app.setOptions(["--entry=nonsense"], "failed");
  await expect(app.problems).toContainText("STAGE:SYMBOL");
  await app.button("Remove --entry=nonsense").click();
  await app.settled();
});

test("a damaged binary is shown as far as it can be read", async ({ app }) => {
  await app.pick(file("cut.spv", readFileSync(CHAIN[0]).subarray(0, 68)), "failed");
  await expect(app.rows.filter({ hasText: "OpCapability Shader" })).toHaveCount(1);
  await app.view.getByRole("listbox").press("End");
  await expect(app.selectedRow).toContainText("!0x");
  await expect(app.problems).toContainText("cut.spv");
});

test("markup in names, strings and file names stays text", async ({ app, page }) => {
  const markup = "<img src=x><b>bold</b>";
  const text = `OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\nOpName %v "${markup}"
    OpDecorate %v LinkageAttributes "${markup}" Export\n%f = OpTypeFloat 32\n%p = OpTypePointer Private %f\n%v = OpVariable %p Private`;
  await app.pick([file(`${markup}.spvasm`, text), file("twin.spvasm", text)], "failed");
  await expect(app.inputs.first()).toHaveText(`${markup}.spvasm`);
  await expect(app.problems).toContainText(markup);
  for (const view of ["Symbols", "Layout"]) {
    await app.show(view);
    await app.rows.filter({ hasText: markup }).first().click();
    await expect(app.details).toBeVisible();
    await expect(page.locator("main img, main b:text-is('bold')")).toHaveCount(0);
  }
});
