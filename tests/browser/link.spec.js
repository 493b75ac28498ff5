import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHAIN, cli, data, expect, test } from "./helpers.js";

test("opens on a linked example", async ({ app }) => {
  await expect(app.root).toHaveAttribute("data-objects", "2");
  await expect(app.editor).toContainText("OpCapability Shader");
  await expect(app.rows.filter({ hasText: "OpEntryPoint" })).toHaveCount(1);
});

test("files replace an untouched example, and otherwise join the inputs", async ({ app }) => {
  await app.pick(CHAIN.slice(0, 2), "failed");
  await expect(app.inputs).toHaveText(["main.spv", "lighting.spv"]);
  await app.drop(CHAIN.slice(2));
  await expect(app.root).toHaveAttribute("data-objects", "3");
});

test("each form of download equals the CLI's", async ({ app, page }, { outputDir }) => {
  await app.pick(CHAIN);
  expect((await app.download()).equals(cli("link", ...CHAIN, "-o", "-"))).toBe(true);
  for (const [title, form, name] of [
    ["Assembly", "spvasm", "linked.spvasm"],
    ["C array", "c", "linked.h"],
  ]) {
    mkdirSync(outputDir, { recursive: true });
    cli("link", ...CHAIN, "--emit", form, "-o", join(outputDir, name));
    await app.button("Other output forms").click();
    const downloaded = await app.download(page.getByRole("button", { name: `${title} ${name}` }));
    expect(downloaded.toString()).toBe(readFileSync(join(outputDir, name), "utf8"));
  }
});

test("every set from a real compiler links to the CLI's bytes", async ({ app }) => {
  const sets = readFileSync(data("objects/sets.tsv"), "utf8").trim().split("\n").slice(1);
  expect(sets).toHaveLength(15);
  for (const [name, , objects] of sets.map((line) => line.split("\t"))) {
    const files = objects.split(" ").map((object) => data(`objects/${name}/${object}.spv`));
    await app.pick(files);
    expect((await app.download()).equals(cli("link", ...files, "-o", "-")), name).toBe(true);
    await app.button("Remove all inputs").click();
  }
});
