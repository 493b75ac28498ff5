import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./helpers.js";
import { ROOT } from "./site.js";

const staticPath = (...parts) => join(ROOT, "static", ...parts);
const index = (...folder) => JSON.parse(readFileSync(staticPath(...folder, "index.json"), "utf8"));
const panel = (page) => page.getByRole("region", { name: "Lesson", exact: true });

for (const name of index("lessons")) {
  test(`the lesson "${name}" opens from its link, points into the views, and is solved`, async ({
    app,
    page,
    site,
  }) => {
    const { title, inputs, goals } = index("lessons", name);
    await page.goto(`${site.url}#lesson/${name}`);
    await expect(panel(page).getByRole("heading")).toContainText(title);
    await expect(panel(page)).toHaveAttribute("data-solved", "false");

    const pointers = [...readFileSync(staticPath("lessons", name, "lesson.md"), "utf8").matchAll(/\]\((\w+):(.*?)\)/g)];
    expect(pointers.length).toBeGreaterThan(0);
    for (const [at, [, scheme, target]] of pointers.entries()) {
      await page.locator(".lesson-text .link").nth(at).click();
      if (scheme === "view") await expect(page.getByRole("tab", { selected: true })).toHaveText(RegExp(target, "i"));
      else await expect(app.details).toContainText(target.replace("%", ""));
    }

    for (const input of inputs.filter((file) => existsSync(staticPath("lessons", name, "solution", file)))) {
      await app.inputs.filter({ hasText: input }).click();
      await app.editor.click();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(readFileSync(staticPath("lessons", name, "solution", input), "utf8"));
    }
    await expect(panel(page)).toHaveAttribute("data-solved", "true");
    await expect(panel(page).getByText("Done:")).toHaveCount(goals.length);
  });
}

test("a lesson's progress survives a reload, and starting over keeps it as a draft", async ({ app, page }) => {
  await app.button("Lessons").click();
  await expect(page.getByRole("link", { name: "Debug info" })).toBeVisible();
  await app.expectAccessible();
  await page.getByRole("link", { name: "The header and words" }).click();
  await expect(panel(page)).toHaveAttribute("data-solved", "false");
  await app.setText(readFileSync(staticPath("lessons/words/solution/main.spvasm"), "utf8"));
  await expect(panel(page)).toHaveAttribute("data-solved", "true");
  await app.expectAccessible();

  await app.reload();
  await expect(panel(page)).toHaveAttribute("data-solved", "true");
  await page.getByRole("link", { name: "Start over" }).click();
  await expect(panel(page)).toHaveAttribute("data-solved", "false");
  await page.getByRole("link", { name: "Next" }).click();
  await expect(panel(page).getByRole("heading")).toContainText("The logical layout");
  await app.button("Drafts").click();
  await expect(page.getByRole("button", { name: /^Lesson: The header and words/ })).toBeVisible();
});

test("every example opens from the gallery, and links or fails as it says", async ({ app, page }) => {
  for (const name of index("examples").toReversed()) {
    const { title, inputs, fails } = index("examples", name);
    await app.button("Examples").click();
    await page.getByRole("link", { name: title }).first().click();
    await expect(page.getByRole("heading", { name: `Inputs · ${title}` })).toBeVisible();
    await app.settled(fails ? "failed" : "ok");
    await expect(app.root).toHaveAttribute("data-objects", String(inputs.length));
    if (fails) await expect(app.problems.locator(`[data-code="${fails}"]`).first()).toBeVisible();
  }
});

test("a link to a lesson that does not exist says so", async ({ app, page, site }) => {
  await page.goto(`${site.url}#lesson/none`);
  await expect(page.getByText("there is no such lesson")).toBeVisible();
  await app.settled();
});
