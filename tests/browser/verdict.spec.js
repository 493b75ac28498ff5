import { CHAIN, caseFiles, cli, data, expect, file, test } from "./helpers.js";

const badge = (page) => page.locator("[data-verdict=done]");

/** Two compute entry points. `first` is the body of the first. */
const twoShaders = (first) => `; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %first "first"
OpEntryPoint GLCompute %second "second"
OpExecutionMode %first LocalSize 1 1 1
OpExecutionMode %second LocalSize 1 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%one = OpConstant %uint 1
%Empty = OpTypeStruct
%first = OpFunction %void None %fn
%top = OpLabel
${first}
OpReturn
OpFunctionEnd
%second = OpFunction %void None %fn
%start = OpLabel
OpReturn
OpFunctionEnd`;

test("the verdict is always in sight, and opens its view", async ({ app, page }) => {
  await app.pick(CHAIN);
  await expect(badge(page)).toHaveText(/No fault found\s*naga: accepted/);
  await badge(page).click();
  await expect(app.view.locator("[data-naga=accepted]")).toContainText("Combined image samplers are split");
});

test("an input that was already invalid is told from a link error, at its line", async ({ app, page }) => {
  await app.pick([file("broken.spvasm", twoShaders("%sum = OpFAdd %uint %one %one"))]);
  await expect(badge(page)).toContainText("1 object already invalid");
  await app.show("Verdict");
  await expect(app.stage("Linked module")).toContainText("Invalid, as its inputs are");
  await app.stage("Inputs").getByRole("button", { name: "broken.spvasm line 15" }).first().click();
  await expect(page.locator(".cm-chosen")).toHaveText("%sum = OpFAdd %uint %one %one");

  await app.editor.getByText("OpFAdd").dblclick();
  await page.keyboard.type("OpIAdd");
  await expect(badge(page)).toHaveText(/No fault found\s*naga: 2 accepted/);
});

test("the inputs are checked when the link fails, and by the chosen environment's rules", async ({ app }) => {
  const text = String(cli("dis", data("shaders/clock.frag.old.spv")));
  await app.pick([file("unbound.spvasm", text.replace(/.* Binding 0\n/, ""))]);
  await app.show("Verdict");
  await expect(app.stage("Inputs")).toContainText("No fault found");
  await app.view.getByRole("combobox").selectOption("vulkan1.3");
  await expect(app.stage("Inputs")).toContainText("has no Binding");

  await app.pick(caseFiles("entry-name-clash", "a", "b"), "failed");
  await expect(app.stage("Linked module")).toContainText("Not linked");
  await expect(app.stage("Inputs")).toContainText("1 object already invalid");
});

test("a library is valid for Vulkan, and the same objects as a finished module are not", async ({ app, page }) => {
  await app.pick(CHAIN.slice(1));
  await app.setOptions(["--create-library", "--target-env=vulkan1.3"]);
  await expect(badge(page)).toHaveText("No fault found");
  await app.show("Verdict");
  await expect(app.view.locator(".verdict-stage > div > header > b")).toHaveText([
    "No fault found",
    "No fault found",
    "No entry point",
    "No finding",
  ]);

  await app.button("Remove --create-library").click();
  await expect(badge(page)).toHaveText("Invalid");
  await expect(app.stage("Inputs")).toContainText("No fault found");
  await expect(app.stage("Linked module")).toContainText("Linkage");
});

test("a list of problems that is cut short says how many it leaves out", async ({ app }) => {
  const seventy = (line) => Array.from({ length: 70 }, (_, n) => line(n)).join("\n");
  const constants = seventy((n) => `%S${n} = OpTypeStruct %uint\n%true${n} = OpConstantTrue %S${n}`);
  await app.pick([file("wrong.spvasm", twoShaders("").replace("%Empty", `${constants}\n%Empty`))]);
  await app.show("Verdict");
  await expect(app.stage("Inputs").getByRole("article")).toHaveCount(50);
  await expect(app.stage("Inputs")).toContainText("and 20 more");

  await app.setText(twoShaders(seventy((n) => `%sum${n} = OpNoSuchSum${n} %uint %one %one`)), "failed");
  await expect(app.problems.getByRole("article")).toHaveCount(40);
  await expect(app.problems).toContainText("and 30 more");
});

test("a block that is packed by scalar rules is valid once the device is said to have them", async ({ app }) => {
  const text = `OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450
    OpDecorate %Points Block\nOpMemberDecorate %Points 0 Offset 0\nOpMemberDecorate %Points 1 Offset 12
    OpDecorate %points DescriptorSet 0\nOpDecorate %points Binding 0
    %float = OpTypeFloat 32\n%vec3 = OpTypeVector %float 3\n%Points = OpTypeStruct %vec3 %vec3
    %pointer = OpTypePointer Uniform %Points\n%points = OpVariable %pointer Uniform`;
  await app.pick([file("packed.spvasm", text)]);
  await app.show("Verdict");
  await app.view.getByRole("combobox").selectOption("vulkan1.3");
  await expect(app.stage("Inputs").locator("[data-code=explicit-layout]")).toBeVisible();
  await app.view.getByLabel("Scalar block layout").check();
  await expect(app.stage("Inputs")).toContainText("No fault found");
});

test("unsupported is shown as neither valid nor invalid", async ({ app, page }) => {
  await app.pick(["kernel", "list"].map((name) => data(`objects/ocl-c/${name}.spv`)));
  await expect(badge(page)).toContainText("unsupported");
  await app.show("Verdict");
  await expect(app.stage("naga")).toHaveAttribute("data-tone", "muted");
  await expect(app.stage("naga")).toContainText("not Kernel");
});

test("a panic in naga is one entry point's verdict", async ({ app }) => {
  await app.pick([file("panic.spvasm", twoShaders("%none = OpCompositeConstruct %Empty"))]);
  await app.show("Verdict");
  await expect(app.view.locator("[data-naga=unsupported]")).toHaveText(/first.*naga stopped: index out of bounds/);
  await expect(app.view.locator("[data-naga=accepted]")).toContainText("second");
});

test("a panic in naga can be shrunk", async ({ app, page }) => {
  const body = "%two = OpIAdd %uint %one %one\n%none = OpCompositeConstruct %Empty";
  await app.pick([file("panic.spvasm", twoShaders(body))]);
  await app.show("Verdict");
  await app.button("Shrink").click();
  await expect(page.getByRole("dialog", { name: "Shrunk" })).toContainText("11 instructions in 1 object");
  await app.button("Open the result").click();
  await expect(app.view.locator("[data-naga=accepted]")).toHaveCount(0);
  await expect(app.view.locator("[data-naga=unsupported]")).toHaveText(/first.*naga stopped: index out of bounds/);
});

test("a hang in naga ends at the time limit, which is the whole module's", async ({ app, page, site }) => {
  const hang = `addEventListener("message", ({ data }) => {
    while (data.path?.at(-1) === "judge" && data.argumentList[0].value === 0);
  });`;
  await page.context().route(/worker.*\.js$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: hang + (await response.text()) });
  });
  await app.open(site.url);
  await app.pick([file("two.spvasm", twoShaders(""))]);
  await app.show("Verdict");
  await expect(app.view.locator("[data-naga=unsupported]")).toHaveText([
    /first.*did not finish in 3 s/,
    /second.*not tried: naga had used its 3 s/,
  ]);
});

test("the link is translated into four languages, and follows an edit", async ({ app, page }) => {
  await app.show("Translate");
  const text = app.view.locator(".cm-content");
  for (const [language, mark] of [
    ["GLSL", "#version 460"],
    ["HLSL", "static const float petals"],
    ["MSL", "metal_stdlib"],
    ["WGSL", "const petals: f32 = 7f;"],
  ]) {
    await app.button(language).click();
    await expect(text).toContainText(mark);
  }
  await app.editor.getByText("7", { exact: true }).dblclick();
  await page.keyboard.type("5");
  await expect(text).toContainText("const petals: f32 = 5f;");
  expect(String(await app.download(app.button("Save the translation")))).toContain("@fragment");
});

test("without WebGPU the Run view says so", async ({ app, page, site }) => {
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await app.open(site.url);
  await app.show("Run");
  await expect(app.view).toContainText("offers no WebGPU");
  await expect(badge(page)).toContainText("naga: accepted");
});
