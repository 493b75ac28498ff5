import { CHAIN, cli, expect, test } from "./helpers.js";

test("a small module is typed by completion, and is still there after a reload", async ({ app, page }) => {
  await app.button("Drafts").click();
  await page.getByRole("button", { name: "New draft" }).click();
  await expect(app.editor).toBeFocused();
  // A word with a bar is typed up to the bar, and the rest is chosen from the list.
  const lines = [
    "OpCap|ability Sha|der",
    "OpMemoryMo|del Logi|cal GLS|L450",
    'OpEntryP|oint GLC|ompute %main "main"',
    "OpExecutionM|ode %m|ain LocalS|ize 1 1 1",
    "%void = OpTypeVoi|d",
    "%signature = OpTypeFun|ction %v|oid",
    "%main = OpFunct|ion %v|oid Non|e %s|ignature",
    "%top = OpLab|el",
    "OpRet|urn",
    "OpFunctionE|nd",
  ];
  for (const line of lines) {
    for (const [index, word] of line.split(" ").entries()) {
      await page.keyboard.type((index ? " " : "") + word.split("|")[0]);
      if (!word.includes("|")) continue;
      await expect(
        page.locator(
          ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected=true] .cm-completionLabel",
        ),
      ).toHaveText(word.replace("|", ""));
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  }
  const text = [...lines.map((line) => line.replaceAll("|", "")), ""];
  await expect(app.editor.locator(".cm-line")).toHaveText(text);
  await app.settled();
  await app.reload();
  await app.settled();
  await expect(app.editor.locator(".cm-line")).toHaveText(text);
});

test("an error is underlined at its line, the last good result stays, and the fix is one click", async ({
  app,
  page,
}) => {
  await app.editor.getByText("Shader", { exact: true }).dblclick();
  await page.keyboard.insertText("Shadr");
  await app.settled("failed");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("Shadr");
  await expect(app.problems).toContainText("line 2");
  await expect(app.view.locator(".stale").getByRole("option").filter({ hasText: "OpEntryPoint" })).toBeVisible();
  await expect(app.button("Download")).toBeDisabled();
  await app.problems.locator(".problem-fix").click();
  await app.settled();
  await expect(app.editor).toContainText("OpCapability Shader");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("the last good result stays while a new object is typed", async ({ app, page }) => {
  await app.button("New object").click();
  await app.settled();
  await expect(app.editor).toBeFocused();
  await page.keyboard.type("OpCapab");
  await app.settled("failed");
  await expect(page.getByText("Last good result")).toBeVisible();
});

test("underlines count characters past emoji and carriage returns", async ({ app, page }) => {
  await app.setText('OpCapability Shader\r\nOpSourceExtension "😀"\r\nOpName %a "😀é" Extra\r\n', "failed");
  await expect(page.locator(".cm-lintRange-error").first()).toHaveText("Extra");
});

test("hover names the operands and links to the specification; F12 goes to the definition", async ({ app, page }) => {
  await app.editor.getByText("OpTypeVector", { exact: true }).first().hover();
  await expect(page.locator(".cm-explanation")).toContainText("Component Count");
  await expect(page.getByRole("link", { name: "Specification", exact: true })).toHaveAttribute(
    "href",
    /#OpTypeVector$/,
  );
  await app.editor.getByText("%red").last().click();
  await page.keyboard.press("F12");
  await expect(page.locator(".cm-chosen")).toHaveText(/^%red = OpConstant/);
});

test("undo in the editor survives a visit to another input", async ({ app, page }) => {
  await app.editor.press("ControlOrMeta+Home");
  await page.keyboard.insertText("; mine\n");
  await app.button("main.spvasm").click();
  await app.button("library.spvasm").click();
  await expect(app.editor).toContainText("; mine");
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).not.toContainText("; mine");
});

test("a binary shows as disassembly and can become text", async ({ app, page }) => {
  await app.pick(CHAIN);
  await expect(page.getByRole("listbox", { name: "Instructions of main.spv" })).toContainText("OpEntryPoint Fragment");
  await app.button("Edit as text").click();
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText("; edited");
  await app.settled();
  expect((await app.download()).length).toBe(cli("link", ...CHAIN, "-o", "-").length);
});
