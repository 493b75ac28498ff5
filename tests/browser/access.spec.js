import { CHAIN, expect, test } from "./helpers.js";

const SCREENS = { wide: { width: 1440, height: 900 }, phone: { width: 390, height: 800 } };

const overflow = (page) =>
  page.evaluate(() => {
    const outside = (element) => element.checkVisibility() && element.getBoundingClientRect().right > innerWidth + 1;
    return [...document.querySelectorAll("#app > *, header > *, footer > *, .panes > *, .view > *")]
      .filter(outside)
      .map((element) => element.outerHTML.slice(0, 80));
  });

for (const [colorScheme, screen] of [
  ["light", "wide"],
  ["dark", "wide"],
  ["light", "phone"],
]) {
  test.describe(`${colorScheme}, ${screen}`, () => {
    test.use({ colorScheme, viewport: SCREENS[screen] });

    test("no view has an axe-core violation or runs off the screen", async ({ app, page }) => {
      await app.search("%float");
      await expect(app.details).toBeVisible();
      for (const tab of await page.getByRole("tab").all()) {
        await tab.click();
        await expect(app.view).not.toBeEmpty();
        await app.expectAccessible();
        expect(await overflow(page)).toEqual([]);
      }
    });

    test("nor have problems and options", async ({ app, page }) => {
      await app.pick(CHAIN.slice(0, 2), "failed");
      if (screen === "phone") await app.button("Inputs (2)").click();
      await expect(app.problems).toBeVisible();
      await app.expectAccessible();
      expect(await overflow(page)).toEqual([]);
      await app.button("Link options").click();
      await page.getByText("--keep").waitFor();
      await app.expectAccessible();
    });
  });
}

test("the theme follows the system until it is chosen, and the choice is kept", async ({ app, page }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await app.button("Use the dark theme").click();
  await app.reload();
  await app.settled();
  expect(await background()).not.toBe(light);
  await app.button("Use the light theme").click();
  expect(await background()).toBe(light);
});

test("Tab reaches every control, and gets out of the editor again", async ({ app, page }) => {
  await app.search("%float");
  await expect(app.details).toBeVisible();
  const controls = await page
    .locator("button:enabled:not([tabindex='-1']), input, select, a[href], [role=listbox], [role=separator], .editor")
    .filter({ visible: true })
    .elementHandles();
  await page.evaluate(() => {
    window.reached = new Set([document.activeElement]);
    addEventListener("focusin", () => window.reached.add(document.activeElement));
  });
  for (let presses = 0; presses < 2 * controls.length; presses++) await page.keyboard.press("Tab");
  const missed = await page.evaluate(
    (all) => all.filter((control) => !window.reached.has(control)).map((control) => control.outerHTML),
    controls,
  );
  expect(missed).toEqual([]);
});

test("keys move through views and rows, and resize the panes", async ({ app, page }) => {
  await page.getByRole("tab", { name: "Layout" }).press("ArrowRight");
  await expect(page.getByRole("tab", { name: "IDs" })).toBeFocused();
  await app.rows.first().waitFor();
  await app.view.getByRole("listbox").press("ArrowDown");
  await expect(app.selectedRow).toHaveAttribute("aria-posinset", "2");
  await expect(app.details).toBeVisible();

  const inputs = page.getByRole("region", { name: "Inputs" });
  const splitter = page.getByRole("separator", { name: "Width of the inputs" });
  const { width } = await inputs.boundingBox();
  await splitter.press("ArrowRight");
  expect((await inputs.boundingBox()).width).toBeGreaterThan(width);
  await splitter.hover();
  await page.mouse.down();
  await page.mouse.move(400, 400);
  await page.mouse.up();
  expect((await inputs.boundingBox()).width).toBeCloseTo(400, -1);
});
