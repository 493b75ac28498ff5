import { CHAIN, caseFiles, data, expect, file, test } from "./helpers.js";

const shader = (name) => data(`shaders/${name}.old.spv`);

test("a vertex output and a fragment input that disagree are joined by a marked line", async ({ app }) => {
  await app.pick(caseFiles("stage-mismatch", "a", "b"));
  await app.show("Interface");
  const wire = app.view.locator("[data-state=mismatched]");
  await expect(wire).toHaveText(/tint_out\s*uint.*differs.*tint_in\s*vec4/);
  await expect(app.view.locator("[data-code=stage-mismatch]")).toBeVisible();

  await wire.getByRole("button", { name: "tint_in" }).click();
  await expect(wire.getByRole("button", { name: "tint_in" })).toHaveAttribute("aria-pressed", "true");
  await expect(app.details).toContainText("OpVariable");
});

test("locations are a grid of components, and a block shows its padding", async ({ app }) => {
  await app.pick([shader("lighting.frag")]);
  await app.show("Interface");
  const inputs = app.view.getByRole("group", { name: "Inputs" });
  const width = async (location) =>
    (
      await inputs
        .getByRole("group", { name: `Location ${location}` })
        .getByRole("button")
        .boundingBox()
    ).width;
  await expect(inputs.getByRole("group", { name: "Location 4" })).toHaveText(/basis.*3 of 3/);
  expect((await width(0)) / (await width(5))).toBeCloseTo(3, 0);

  const scene = app.view.getByRole("group", { name: "Descriptor set 0" });
  await expect(scene).toContainText("324 bytes, 64 of them padding");
  await expect(scene.locator('[data-tip="padding: 12 bytes at offset 308"]')).toBeVisible();
  await expect(scene.locator('[data-tip="lights[1].colour: 12 bytes at offset 192"]')).toBeVisible();
  await expect(app.view.getByRole("group", { name: "Specialization constants" })).toContainText("default 0.1");
});

test("the variables that the link added are marked", async ({ app }) => {
  await app.pick(CHAIN);
  await app.show("Interface");
  await expect(app.view).toContainText(/\d+ variables? added by the link/);
  const [output, added] = [app.view.getByRole("group", { name: "Outputs" }), { name: "added by the link" }];
  await expect(app.view.getByRole("button").getByRole("img", added).first()).toBeVisible();
  await expect(output.getByRole("group", { name: "Location 0" }).getByRole("img", added)).toHaveCount(0);
});

test("the view's styles leave the tables of other views as they were", async ({ app }) => {
  const sizeOfCell = async () => {
    await app.show("Symbols");
    const { width, height } = await app.rows.first().locator("> *").first().boundingBox();
    return { width, height };
  };
  const before = await sizeOfCell();
  await app.show("Interface");
  await expect(app.view.getByRole("group", { name: "Outputs" })).toBeVisible();
  expect(await sizeOfCell()).toEqual(before);
});

test("a huge interface comes a part at a time, among thousands of entry points", async ({ app }) => {
  const each = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
  const text = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "wide" ${each(2000, (n) => `%v${n}`).replaceAll("\n", " ")}
${each(3000, (n) => `OpEntryPoint Vertex %main "e${n}"`)}
${each(2000, (n) => `OpDecorate %v${n} Location ${n}`)}
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%out = OpTypePointer Output %float
${each(2000, (n) => `%v${n} = OpVariable %out Output`)}
%main = OpFunction %void None %fn
%top = OpLabel
OpReturn
OpFunctionEnd`;
  await app.pick([file("huge.spvasm", text)]);
  await app.show("Interface");
  const locations = app.view.getByRole("group", { name: "Location" });
  await expect(locations).toHaveCount(64);
  await app.view.getByRole("button", { name: "show more" }).click();
  await expect(locations).toHaveCount(128);

  await app.view.getByRole("searchbox").fill("e2999");
  await app.view.getByRole("combobox", { name: "Entry point" }).selectOption("Vertex e2999");
  await expect(locations).toHaveCount(0);
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
]) {
  test(`the interface, verdict and translation are accessible: ${colorScheme}, ${width} px`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 2400 });
    await app.pick([shader("skinning.vert"), shader("lighting.frag")]);
    for (const [view, text] of [
      ["Interface", "Between stages"],
      ["Verdict", "2 accepted"],
      ["Translate", "No WGSL"],
    ]) {
      await app.show(view);
      await expect(app.view).toContainText(text);
      await app.expectAccessible();
      expect(await app.view.evaluate((panel) => panel.lastElementChild.scrollWidth <= panel.clientWidth)).toBe(true);
    }
    await app.view.getByRole("button", { name: "Fragment main" }).click();
    await expect(app.view.locator(".cm-content")).toContainText("struct Light");
    await app.expectAccessible();
  });
}
