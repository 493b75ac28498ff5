import { expect, file, test } from "./helpers.js";

const PREAMBLE = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

test("a million rows scroll down to the last, and the wheel skips none", async ({ app, page }) => {
  const start = `${PREAMBLE}OpDecorate %f LinkageAttributes "f" Export
    %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpFunction %void None %fn\n%top = OpLabel\n`;
  await app.pick(file("long.spvasm", `${start}${"OpNop\n".repeat(1_000_000)}OpReturn\nOpFunctionEnd\n`));
  const list = app.view.getByRole("listbox");
  await list.evaluate((element) => (element.scrollTop = element.scrollHeight));
  await expect(app.rows.filter({ hasText: "OpFunctionEnd" })).toBeInViewport({ ratio: 0.9 });
  expect(await app.rows.count()).toBeLessThan(120);

  await app.search("@500000");
  await expect(app.selectedRow).toHaveText(/^500000/);
  await expect(app.selectedRow).toBeInViewport();
  const { y } = await app.selectedRow.boundingBox();
  await app.selectedRow.hover();
  await page.mouse.wheel(0, 40);
  await expect.poll(async () => (await app.selectedRow.boundingBox()).y).toBeCloseTo(y - 40, -1);
});

test("600 objects stay manageable in the list and the pictures, and come back after a reload", async ({
  app,
  page,
}) => {
  const object = (index) => `${PREAMBLE}OpDecorate %v LinkageAttributes "v${index}" Export
    %f = OpTypeFloat 32\n%p = OpTypePointer Private %f\n%v = OpVariable %p Private`;
  await app.pick(Array.from({ length: 600 }, (_, index) => file(`part${index}.spvasm`, object(index))));
  await expect(app.root).toHaveAttribute("data-objects", "600");
  expect(await app.inputs.count()).toBeLessThan(80);
  await page.getByRole("searchbox", { name: "Filter inputs" }).fill("part432");
  await app.inputs.click();
  await expect(app.editor).toContainText('"v432"');
  const lanes = page.locator(".flow-labels").first().locator("> *");
  await expect(lanes.locator(".badge")).toHaveText("433");
  expect(await lanes.count()).toBeLessThan(20);
  await app.show("Symbols");
  await expect(app.view.locator(".node")).toHaveText([/part432/]);

  const linked = await app.download();
  await app.reload();
  await app.settled();
  expect((await app.download()).equals(linked)).toBe(true);
});
