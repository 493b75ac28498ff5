import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomBytes } from "node:crypto";
import { CHAIN, cli, data, expect, file, test } from "./helpers.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const MISMATCH = ["main", "series"].map((name) => data(`objects/awkward/zig-glsl-by-pointer/${name}.spv`));

let folder;
test.beforeEach(() => (folder = mkdtempSync(join(tmpdir(), "spvld-"))));
test.afterEach(() => rmSync(folder, { recursive: true }));

const linkOf = (site, ...args) =>
  cli("share", "--base", site.url, ...args)
    .toString()
    .trim();
const notices = (app) => app.page.locator(".notice");

async function copy(app, button, done) {
  await app.button("Share").click();
  await app.page.getByRole("button", { name: button }).click();
  await expect(app.page.getByRole("button", { name: done })).toBeVisible();
  await app.page.keyboard.press("Escape");
  return app.page.evaluate(() => navigator.clipboard.readText());
}

test("a link brings back the inputs, the view and the selection, in the page and in the CLI", async ({ app }) => {
  await app.pick(CHAIN);
  await app.search("OpTypeStruct");
  await expect(app.details).toContainText("OpTypeStruct");
  const selected = await app.details.getByRole("heading").first().textContent();
  await app.show("IDs");
  const link = await copy(app, "Copy link", "Copied");

  await app.page.goto("about:blank");
  await app.open(link);
  await expect(app.inputs).toHaveText([/main.spv/, /lighting.spv/, /noise.spv/]);
  await expect(app.page.getByRole("tab", { name: "IDs" })).toHaveAttribute("aria-selected", "true");
  await expect(app.details.getByRole("heading").first()).toHaveText(selected);

  cli("open", link, "-d", folder);
  expect(readFileSync(join(folder, "noise.spv"))).toEqual(readFileSync(CHAIN[2]));
});

test("the CLI's link opens with its options, pasted or in the address", async ({ app, site }) => {
  const link = linkOf(site, "--strip-debug", ...CHAIN);
  await app.page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    link.replace(site.url, "https://example.org/"),
  );
  await app.page.keyboard.press("ControlOrMeta+v");
  await expect(app.inputs).toHaveCount(3);
  await app.settled();
  expect(await app.download()).toEqual(cli("link", "--strip-debug", ...CHAIN, "-o", "-"));

  await app.page.goto(linkOf(site, ...MISMATCH));
  await expect(app.problems).toContainText("fibonacci");
});

test("a link of the first format opens", async ({ app, site }) => {
  const golden = readFileSync(data("share/format-1/link.txt"), "utf8").trim();
  await app.page.goto(site.url + new URL(golden).hash);
  await expect(app.inputs).toHaveText([/main.spvasm/, /lib\/bruit é.spv/, /raw.bin/, /.*/]);
  await expect(app.page.getByRole("tab", { name: "IDs" })).toHaveAttribute("aria-selected", "true");
});

test("opening and editing a link leaves the visitor's draft as it was", async ({ app, site }) => {
  await app.pick(CHAIN);
  await app.page.goto(linkOf(site, data("forms/dis.txt")));
  await expect(notices(app)).toContainText("Your own work is untouched");
  await app.reload();
  await app.settled();
  await expect(app.inputs).toHaveText([/dis.txt/]);

  await app.setText("OpCapability Shadr", "failed");
  expect(app.page.url()).toBe(site.url);
  await app.button("Drafts").click();
  await expect(app.page.getByRole("button", { name: /^Shared link/ })).toBeVisible();
  await app.reload();
  await expect(app.editor).toHaveText("OpCapability Shadr");

  await app.button("Drafts").click();
  await app.page.getByRole("button", { name: /^main.spv, lighting.spv/ }).click();
  await expect(app.inputs).toHaveCount(3);
  await app.settled();
  expect(await app.download()).toEqual(cli("link", ...CHAIN, "-o", "-"));
});

test("a cut-off link says so, and the page still opens", async ({ app, site }) => {
  await app.page.goto("about:blank");
  await app.open(linkOf(site, ...CHAIN).slice(0, -100));
  await expect(notices(app)).toContainText(/the link was cut off: its last (99|100) characters are missing/);
});

test("the bug report has the link, the diagnostic, the command and the versions", async ({ app, site }) => {
  await app.pick(MISMATCH, "failed");
  const report = await copy(app, "Copy bug report", "Bug report copied");
  expect(report).toContain("error[symbol-mismatch]: `fibonacci`");
  expect(report).toContain("main.spv, word 174");
  expect(report).toContain(cli("--version").toString());
  const [link] = new RegExp(`${site.url}#[^>]+`).exec(report);
  expect(report).toContain(cli("open", link, "-d", folder).toString().replaceAll(folder, "repro"));
  await app.button("Share").click();
  await expect(app.button("Copy link")).toBeEnabled();
  await app.expectAccessible();
});

test("past what trackers carry, a repro zip is offered, and the page and the CLI open it", async ({ app }) => {
  const long =
    readFileSync(data("forms/dis.txt"), "utf8") +
    randomBytes(60_000)
      .toString("hex")
      .replace(/.{100}/g, "; $&\n");
  await app.pick([file("long.spvasm", long)]);
  expect(await copy(app, "Copy bug report", "Bug report copied")).toContain("attached `spvld-repro.zip`");
  await app.button("Share").click();
  await expect(app.page.getByRole("dialog", { name: "Share" })).toContainText("more than issue trackers carry");
  const zip = join(folder, "repro.zip");
  writeFileSync(zip, await app.download(app.page.getByRole("button", { name: "Save repro zip" })));
  cli("open", zip, "-d", folder);
  expect(readFileSync(join(folder, "long.spvasm"), "utf8")).toBe(long);

  cli("share", "--strip-debug", ...CHAIN, "--zip", zip);
  await app.pick([zip]);
  await expect(app.inputs).toHaveCount(3);
  expect(await app.download()).toEqual(cli("link", "--strip-debug", ...CHAIN, "-o", "-"));
});

test("Shrink gives small inputs with the same problem, and keeps the originals", async ({ app }) => {
  await app.pick(MISMATCH, "failed");
  const message = await app.problems.locator(".problem-message").textContent();
  await app.button("Shrink").click();
  const dialog = app.page.getByRole("dialog", { name: "Shrunk" });
  await expect(dialog).toContainText(/Keeping: fibonacci.*\D[12]\d instructions in 2 objects/);
  await app.expectAccessible();
  await app.button("Open the result").click();
  await expect(app.page.getByRole("heading", { name: /Shrunk/ })).toBeVisible();
  await app.settled("failed");
  await expect(app.problems.locator(".problem-message")).toHaveText(message);
  await app.button("Drafts").click();
  await expect(app.page.getByRole("button", { name: /^main.spv, series.spv/ })).toBeEnabled();
});

test("Shrink can be stopped with the best result so far", async ({ app }) => {
  // Every member is needed, and each takes a trial of its own to prove it.
  const members = Array.from({ length: 16_000 }, (_, index) => index + 1);
  const object = (linkage, last) =>
    [
      "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450",
      `OpName %float "spare"\nOpDecorate %v LinkageAttributes "v" ${linkage}\n%float = OpTypeFloat 32\n%int = OpTypeInt 32 0`,
      ...members.map((n) => `%c${n} = OpConstant %int ${n}\n%a${n} = OpTypeArray %float %c${n}`),
      `%s = OpTypeStruct ${members.map((n) => `%a${n}`).join(" ")} ${last}`,
      "%p = OpTypePointer Private %s\n%v = OpVariable %p Private",
      "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpFunction %void None %fn\n%l = OpLabel\nOpReturn\nOpFunctionEnd",
    ].join("\n");
  await app.pick([file("a.spvasm", object("Import", "%int")), file("b.spvasm", object("Export", "%float"))], "failed");
  await app.button("Shrink").click();
  await expect(app.page.getByRole("progressbar", { name: "Shrinking" })).toHaveAttribute("value", /.+/);
  await app.button("Stop here").click();
  await expect(app.page.getByRole("dialog", { name: "Stopped" })).toBeVisible();
  await app.button("Open the result").click();
  await expect(app.page.getByRole("heading", { name: /Shrunk/ })).toBeVisible();
  await app.settled("failed");
  await expect(app.problems).toContainText("symbol-mismatch");
});

test("a draft of the first format opens", async ({ app, site }) => {
  const golden = JSON.parse(readFileSync(data("share/format-1/draft.json"), "utf8"));
  const bytes = [...readFileSync(CHAIN[2])];
  // A page of the same origin that does not open the database.
  await app.page.route("**/blank", (route) =>
    route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="icon.svg">' }),
  );
  await app.page.goto(`${site.url}blank`);
  await app.page.evaluate(
    async ([{ draft, text }, binary]) => {
      await new Promise((done) => indexedDB.deleteDatabase("spvld").addEventListener("success", done));
      const opening = indexedDB.open("spvld", 1);
      opening.addEventListener("upgradeneeded", () => {
        opening.result.createObjectStore("drafts", { keyPath: "id" }).put(draft);
        const contents = opening.result.createObjectStore("contents");
        contents.put(text, [draft.id, 1]);
        contents.put(new Blob([Uint8Array.from(binary)]), [draft.id, 4]);
        contents.put("switched off", [draft.id, 2]);
      });
      await new Promise((done) => opening.addEventListener("success", done));
      opening.result.close();
    },
    [golden, bytes],
  );
  await app.open(site.url);
  await expect(app.inputs).toHaveText([/typed.spvasm/, /noise.spv/, /off.spvasm/]);
  writeFileSync(join(folder, "typed.spvasm"), golden.text);
  expect(await app.download()).toEqual(
    cli("link", ...golden.draft.flags, join(folder, "typed.spvasm"), CHAIN[2], "-o", "-"),
  );
});
