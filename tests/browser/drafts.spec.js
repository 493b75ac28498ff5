import { App, CHAIN, expect, test } from "./helpers.js";

async function note(app, text) {
  await app.editor.press("ControlOrMeta+Home");
  await app.page.keyboard.insertText(`; ${text}\n`);
  await app.settled();
}

test("binaries, their order and the options survive a reload", async ({ app }) => {
  await app.pick(CHAIN);
  await app.button("Move main.spv down").click();
  await app.setOptions(["--no-gc"]);
  const before = await app.download();
  await app.reload();
  await app.settled();
  await expect(app.inputs).toHaveText(["lighting.spv", "main.spv", "noise.spv"]);
  expect((await app.download()).equals(before)).toBe(true);
});

test("two tabs on one draft both keep their work, and the second says so", async ({ app, page, context, site }) => {
  await note(app, "shared start");
  const second = new App(await context.newPage());
  await second.open(site.url);
  await expect(second.editor).toContainText("shared start");
  await note(app, "from the first tab");
  await note(second, "from the second tab");
  await expect(second.page.getByText("Another tab changed this draft")).toBeVisible();
  for (const [tab, own, other] of [
    [app, "first", "second"],
    [second, "second", "first"],
  ]) {
    await tab.reload();
    await expect(tab.editor).toContainText(`from the ${own} tab`);
    await expect(tab.editor).not.toContainText(`from the ${other} tab`);
  }
  await app.button("Drafts").click();
  await page.locator(".draft .menu-item:enabled").click();
  await expect(app.editor).toContainText("from the second tab");
});

test("a full quota is announced, guards against leaving, and can be recovered from", async ({
  page,
  context,
  site,
}) => {
  const client = await context.newCDPSession(page);
  const origin = new URL(site.url).origin;
  await client.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  const app = new App(page);
  await app.open(site.url);
  await note(app, "precious");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  expect(await app.mayLeave()).toBe(false);

  await client.send("Storage.overrideQuotaForOrigin", { origin });
  await app.button("Try again").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await app.reload();
  await expect(app.editor).toContainText("precious");
});

test("a new draft leaves the earlier one as it was", async ({ app, page }) => {
  await app.pick(CHAIN);
  await app.button("Drafts").click();
  await page.getByRole("button", { name: "New draft" }).click();
  await app.setText("; another", "failed");
  await app.button("Drafts").click();
  await page.getByRole("button", { name: /^main\.spv, lighting\.spv/ }).click();
  await expect(app.inputs).toHaveCount(3);
  await app.settled();
});
