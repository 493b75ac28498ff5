/** What must be easy: the questions that people bring to a link. */
import { readFileSync } from "node:fs";
import { CHAIN, caseFiles, cli, data, expect, file, test } from "./helpers.js";

test("three dropped objects show which bytes came from which, and what merged or went", async ({ app, page }) => {
  await app.drop(CHAIN);
  await expect(page.locator(".flow-labels").first()).toContainText(/main\.spv.*lighting\.spv.*noise\.spv/);
  const pieces = await page
    .locator(".flow rect[data-fate], .flow rect[data-from]")
    .evaluateAll((all) =>
      all.map((rect) => ({ ...rect.dataset, width: rect.getBBox().width, fill: getComputedStyle(rect).fill })),
    );
  const width = (isCounted) => pieces.filter(isCounted).reduce((sum, piece) => sum + piece.width, 0);
  const report = JSON.parse(cli("inspect", "--json", ...CHAIN));
  const scale =
    width((piece) => piece.from) /
    report.inputs.flatMap((input) => input.sections).reduce((sum, share) => sum + share.written, 0);
  for (const [index, input] of report.inputs.entries()) {
    const bytes = (part) => input.sections.reduce((sum, share) => sum + share[part], 0);
    expect(bytes("kept") + bytes("merged") + bytes("dropped")).toBe(readFileSync(CHAIN[index]).length);
    expect(width((piece) => piece.from === `${index}`) / scale).toBeCloseTo(bytes("written"), 0);
    expect(width((piece) => piece.object === `${index}` && piece.fate === "merged") / scale).toBeCloseTo(
      bytes("merged"),
      0,
    );
    const badge = await page
      .locator(".input .badge")
      .nth(index)
      .evaluate((element) => getComputedStyle(element).backgroundColor);
    expect(pieces.find((piece) => piece.from === `${index}`).fill).toBe(badge);
  }
  expect(new Set(pieces.filter((piece) => piece.from).map((piece) => piece.fill)).size).toBe(3);

  await page.locator('.flow rect[data-fate="dropped"][data-object="1"]').last().click();
  await expect(app.details).toContainText("OpFunction");
  await expect(app.details).toContainText("No entry point or kept export reaches it");
});

test("a type in the output shows each input ID folded into it, and leads to its line", async ({ app, page }) => {
  await app.rows.filter({ hasText: "%vec3 = OpTypeVector" }).getByText("%vec3").click();
  const folded = app.details.getByRole("group", { name: "2 input IDs folded into one" }).getByRole("button");
  await expect(folded).toHaveText([/library\.spvasm.*line \d+%vec3/, /main\.spvasm.*line \d+%vec3/]);
  await folded.last().click();
  await expect(app.editor).toContainText("A fragment shader");
  await expect(page.locator(".cm-chosen")).toHaveText("%vec3 = OpTypeVector %float 3");
  await page.goBack();
  await expect(app.editor).toContainText("A small library");
});

test("one selection leads the editor, the layout and the ID table", async ({ app }) => {
  await app.editor.getByText("OpTypeFloat").click();
  await expect(app.selectedRow).toContainText("%float = OpTypeFloat 32");
  await app.show("IDs");
  await expect(app.selectedRow.locator(".member")).toHaveText(["1%float", "2%float"]);
});

test("says why two similar structs did not merge", async ({ app }) => {
  const [first] = caseFiles("struct-names", "a").map((path) => readFileSync(path, "utf8"));
  const second = first
    .replace('"first"', '"second"')
    .replace("Offset 0", "Offset 16")
    .replace("Binding 0", "Binding 1");
  await app.pick([file("a.spvasm", first), file("b.spvasm", second)]);
  await app.show("IDs");
  await app.view.getByRole("button", { name: "Kept apart" }).click();
  await app.rows.filter({ hasText: "OpTypeStruct" }).first().click();
  await expect(app.details.getByRole("group", { name: "Why not merged" })).toContainText(
    /member 0.*Offset 0 here.*16 there/,
  );
});

test("any two IDs can be compared", async ({ app }) => {
  await app.search("%vec2");
  await app.button("Compare").click();
  await app.search("%vec3");
  await expect(app.details.getByRole("group", { name: "Compared with %vec2" })).toContainText(/3 here.*2 in %vec2/);
});

test("says why a function was kept, and lists what was dropped", async ({ app }) => {
  await app.search("%palette");
  const path = app.details.getByRole("group", { name: "Why kept" });
  await expect(path).toContainText("entry point");
  await expect(path.getByRole("button")).toHaveText([/%main/, /%palette/]);
  await app.show("IDs");
  await app.view.getByRole("button", { name: "Dropped" }).click();
  await expect(app.rows).toHaveText([/%grey/]);
});

test("shows an ID's uses and its dependencies", async ({ app }) => {
  await app.search("%middle");
  await app.details.getByRole("button", { name: "Uses (1)" }).click();
  await app.details.getByRole("button", { name: /%rgb/ }).click();
  await app.details.getByRole("button", { name: "Dependencies" }).click();
  await app.details
    .getByRole("group", { name: "What it refers to" })
    .getByRole("button", { name: /%waves/ })
    .click();
  await expect(app.selectedRow).toContainText("%waves = OpExtInst");
});

test("a failing link shows who needs the missing symbol, over the last good result", async ({ app, page }) => {
  await page.getByRole("checkbox", { name: "Link library.spvasm" }).uncheck();
  await app.settled("failed");
  await expect(app.problems.getByRole("article").first()).toContainText(/flower.*main\.spvasm/);
  await app.show("Symbols");
  await expect(app.rows).toHaveText([/flower.*undefined.*main\.spvasm%main/, /palette.*undefined/]);
  await expect(app.view.getByRole("button", { name: "flower no object defines it" })).toBeVisible();
});

test("a mismatch names the member that differs", async ({ app, page }) => {
  await app.pick(caseFiles("recursive-types", "a", "c"), "failed");
  await expect(app.problems).toContainText(/member 0.*array length.*3.*4/s);
  await app.problems
    .getByRole("button", { name: /c\.spvasm/ })
    .first()
    .click();
  await expect(page.locator(".input.active")).toContainText("c.spvasm");
  await expect(page.locator(".cm-chosen")).toBeVisible();
  await app.show("Symbols");
  await expect(app.rows).toHaveText([/walk.*mismatch/]);
});

test("the offered option mends the link", async ({ app, page }) => {
  await app.pick(caseFiles("entry-name-clash", "a", "b"), "failed");
  await app.problems.locator(".problem-fix").click();
  await app.settled();
  await expect(page.getByRole("list", { name: "Chosen options" })).toContainText("--rename-entry");
});

for (const [offer, option] of [
  ["import it from maths.spv", "--import=square"],
  ["keep both", "--distinct=square"],
]) {
  test(`a forgotten import offers to ${offer}`, async ({ app, page }) => {
    const files = ["main", "maths"].map((name) => data(`objects/awkward/glsl-placeholder/${name}.spv`));
    await app.pick(files, "failed");
    const card = (name) => app.problems.locator("[data-code=forgotten-import]").filter({ hasText: name });
    await card("square").getByRole("button", { name: offer }).click();
    await expect(card("square")).toHaveCount(0);
    await card("addBias").getByRole("button", { name: offer }).click();
    await app.settled();
    await expect(page.getByRole("list", { name: "Chosen options" })).toContainText(option);
  });
}

test("C++ symbols are demangled", async ({ app }) => {
  await app.pick(data("objects/ocl-cxx-odr/kernel.spv"), "failed");

  await expect(app.problems).toContainText("filter::smooth(Span<float>");
});

test("a word says which field it is", async ({ app }) => {
  await app.button("Words").click();
  await app.search("%vec2");
  const words = app.selectedRow.locator(".word");
  await expect(words).toHaveText([/^00040017Count, Opcode/, /Result$/, /Component Type$/, /^00000002Component Count$/]);
  await words.last().hover();
  await expect(app.page.getByRole("tooltip")).toHaveText(/Word \d+: Component Count/);
});

test("searches by name, ID and opcode, and jumps to a word", async ({ app, page }) => {
  await app.search("petal");
  await expect(app.selectedRow).toContainText("%petals = OpConstant");
  await app.search("OpFunctionCall");
  await expect(app.view.getByRole("status")).toHaveText("1 of 2");
  await expect(app.selectedRow).toContainText("%flower");
  await page.keyboard.press("Enter");
  await expect(app.selectedRow).toContainText("%palette");
  await app.search("@6");
  await expect(app.selectedRow).toHaveText(/^5.*OpCapability Shader/);
  await app.button("Names").click();
  await app.search("%7");
  await expect(app.selectedRow).toContainText("%7 = ");
  await app.search("no such thing");
  await expect(app.view.getByRole("status")).toHaveText("No match");
});

test("sections, functions and blocks fold, and open for a match", async ({ app }) => {
  await app.view.getByRole("combobox", { name: "Folding" }).selectOption("sections");
  await expect(app.rows.last()).toHaveText(/^Functions.*folded/);
  await app.search("%hue");
  await expect(app.selectedRow).toContainText("%hue = OpFMul");
  await app.view.getByRole("combobox", { name: "Folding" }).selectOption("functions");
  await app.view.getByRole("listbox").press("End");
  await expect(app.selectedRow).toHaveText(/= OpFunction .*folded/);
  await app.view.getByRole("listbox").press("ArrowRight");
  await app.view.getByRole("listbox").press("End");
  await expect(app.selectedRow).toContainText("OpFunctionEnd");
});

test("loops are tagged, and constants show where they are used", async ({ app }) => {
  await app.button("Constants").click();
  await app.search("%scaled");
  await expect(app.selectedRow.locator(".constant")).toHaveText("12");
  await app.pick(CHAIN);
  await app.search("OpLoopMerge");
  await expect(app.rows.filter({ hasText: "loop header" }).first()).toContainText("OpLabel");
});

test("an input shows as it is, with the fate of each instruction", async ({ app }) => {
  await app.button("Input 1").click();
  await expect(
    app.rows.filter({ hasText: "OpCapability Linkage" }).getByRole("img", { name: "dropped" }),
  ).toBeVisible();
});

test("the steps say what each phase did", async ({ app }) => {
  await app.show("Steps");
  await expect(app.view.getByRole("listitem").filter({ hasText: "Resolve" })).toContainText("3 symbols");
});
