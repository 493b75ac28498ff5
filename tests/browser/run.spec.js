import { readFileSync } from "node:fs";
import { CHAIN, cli, data, expect, test } from "./helpers.js";
import { launchOptions } from "./site.js";

const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

test.use({ launchOptions: { ...launchOptions, args: [...launchOptions.args, ...SOFTWARE_WEBGPU] } });

/** The opening example, by the formulas in its comments. */
function flower([u, v], petals) {
  const [x, y] = [u - 0.5, v - 0.5];
  const radius = Math.hypot(x, y);
  const scaled = 12 * radius * (1 + 0.22 * Math.cos(petals * Math.atan2(y, x) + 9 * radius));
  const light = 0.65 + 0.35 * (scaled % 1);
  return [-0.5, 0.8, 2.4].map((phase) => 255 * light * (0.5 + 0.5 * Math.cos(0.42 * Math.floor(scaled) + phase)));
}

const POINTS = [0.15, 0.3, 0.45, 0.6, 0.75, 0.9].flatMap((u) => [0.2, 0.4, 0.6, 0.8].map((v) => [u, v]));

/** How many of the points have the flower's colour on screen. One on the edge of a ring may not. */
async function matches(page, canvas, petals) {
  const colours = await page.evaluate(
    async ([png, points]) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return points.map(([u, v]) => [...context.getImageData(u * image.width, v * image.height, 1, 1).data]);
    },
    [[...(await canvas.screenshot())], POINTS],
  );
  const isRight = (point, at) =>
    flower(point, petals).every((value, channel) => Math.abs(value - colours[at][channel]) < 8);
  return POINTS.filter(isRight).length;
}

test("the opening example draws, and a constant in the library changes the picture", async ({ app, page }) => {
  await app.view.getByRole("button", { name: "What the fragment shader draws" }).click();
  const canvas = app.view.locator(".easel [data-drawn=true]");
  await expect.poll(() => matches(page, canvas, 7)).toBeGreaterThan(20);
  expect(await matches(page, canvas, 3)).toBeLessThan(10);
  await app.expectAccessible();

  await app.editor.getByText("7", { exact: true }).dblclick();
  await page.keyboard.type("3");
  await expect.poll(() => matches(page, canvas, 3)).toBeGreaterThan(20);
});

for (const [set, library] of [
  ["glsl-compute-affine", "maths"],
  ["slang-compute", "digits"],
  ["mixed-zig-glsl", "series"],
]) {
  test(`${set} computes the numbers that Vulkan gives`, async ({ app }) => {
    const [, expected] = /^default: (.*)$/m.exec(readFileSync(data(`objects/${set}/expected.txt`), "utf8"));
    await app.pick(["main", library].map((name) => data(`objects/${set}/${name}.spv`)));
    await app.show("Run");
    await expect(app.view.locator("data")).toHaveText(expected.split(" "));
    await app.expectAccessible();
  });
}

test("a resource that the page cannot supply is named", async ({ app }) => {
  await app.pick(CHAIN);
  await app.show("Run");
  await expect(app.view).toContainText(/cannot run here: it needs \w+, and the page supplies no images/);
});

test("a shader gets the time, and can be played", async ({ app }) => {
  await app.pick([data("shaders/clock.frag.old.spv")]);
  await app.show("Run");
  const canvas = app.view.locator("[data-drawn=true]");
  const still = await canvas.screenshot();
  await app.button("Play").click();
  await expect.poll(async () => still.equals(await canvas.screenshot())).toBe(false);
  await app.button("Pause").click();
});

test("a shader from a shared link runs only after a click", async ({ app, page, site }) => {
  await page.addInitScript(() => {
    if (!window.GPUQueue) return;
    const { submit } = GPUQueue.prototype;
    GPUQueue.prototype.submit = function (commands) {
      window.hasRun = true;
      submit.call(this, commands);
    };
  });
  const link = String(cli("share", "--base", site.url, data("shaders/clock.frag.old.spv"))).trim();
  await page.goto("about:blank");
  await app.open(link);
  await expect(page.locator("[data-verdict=done]")).toContainText("accepted");
  await app.show("Run");
  await expect(app.button("Run it")).toBeVisible();
  expect(await page.evaluate(() => window.hasRun)).toBeUndefined();

  await app.button("Run it").click();
  await expect(app.view.locator("[data-drawn=true]")).toBeVisible();
  expect(await page.evaluate(() => window.hasRun)).toBe(true);
});
