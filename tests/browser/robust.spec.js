import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { App, CHAIN, cli, data, expect, test } from "./helpers.js";
import { DIST, fetchedBeforeFirstResult, gzippedSize, serve } from "./site.js";

async function linkerOf(page) {
  for (const worker of page.workers()) if ((await worker.evaluate(() => self.name)) === "linker") return worker;
  throw new Error("no worker is called linker");
}

test("long work shows progress and can be cancelled", async ({ app, page }) => {
  await app.pick(CHAIN);
  // Stands in for a link that takes for ever.
  await (await linkerOf(page)).evaluate(() => void (Blob.prototype.arrayBuffer = () => new Promise(() => {})));
  await app.button("Rename main.spv").click();
  await page.keyboard.type("first.spv\n");
  await expect(page.getByRole("progressbar", { name: "Linking" })).toBeVisible();
  await expect(app.root).toHaveAttribute("data-link", "busy");
  await app.button("Cancel").click();
  await app.settled("failed");
  await app.button("Link again").click();
  await app.settled();
  expect((await app.download()).equals(cli("link", ...CHAIN, "-o", "-"))).toBe(true);
});

test("a crashed worker restarts with the inputs intact", async ({ page, site }) => {
  const app = new App(page);
  await app.open(site.url);
  await app.pick(CHAIN);
  const crashes = [
    () =>
      void setTimeout(() => {
        throw new Error("a crash");
      }),
    () => void setTimeout(() => self.close()),
  ];
  for (const crash of crashes) {
    await (await linkerOf(page)).evaluate(crash);
    await expect(page.getByText("was restarted")).toBeVisible();
    await app.button("Dismiss").click();
    await app.settled();
    expect((await app.download()).equals(cli("link", ...CHAIN, "-o", "-"))).toBe(true);
  }
});

test("a worker that cannot start is given up on, with a reason", async ({ page, site }) => {
  await page
    .context()
    .route("**/spvld_bg*.wasm", (route) => route.fulfill({ body: "no", contentType: "application/wasm" }));
  await page.goto(site.url);
  await expect(page.getByRole("alert")).toContainText("keeps stopping");
  await page.context().unrouteAll();
  await page.getByRole("button", { name: "Link again" }).click();
  await new App(page).settled();
});

test("the content security policy allows nothing inline and no other site", async ({ app }) => {
  const policy = await app.page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(policy).toContain("default-src 'none'");
  const sources = policy.split(";").flatMap((directive) => directive.trim().split(" ").slice(1));
  expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "'wasm-unsafe-eval'"]));
  await expect(app.page.locator(".cm-scroller")).toHaveCSS("display", "flex");
});

test("at most 575 KB gzipped is fetched before the first result", async ({ browser, site }) => {
  expect(gzippedSize(await fetchedBeforeFirstResult(browser, site))).toBeLessThanOrEqual(575_000);
});

test("the editor, the checks and the other views are fetched after the first result", async ({ browser, site }) => {
  const early = await fetchedBeforeFirstResult(browser, site);
  const parts = ["Editor-", "Graph-", "VerdictView-", "RunView-", "LessonPanel-", "workbox-window", "spvld_check_bg-"];
  for (const part of parts) {
    const isOfPart = (path) => path.includes(part);
    expect(readdirSync(join(DIST, "assets")).filter(isOfPart), part).not.toEqual([]);
    expect(early.filter(isOfPart)).toEqual([]);
  }
});

test("each WebAssembly module is fetched by one worker, when it is first needed", async ({ page, site }) => {
  const modules = [];
  page.context().on("request", (request) => modules.push(...(request.url().match(/\w+(?=_bg-.*\.wasm$)/) ?? [])));
  const app = new App(page);
  await app.open(site.url);
  await page.locator("[data-verdict=done]").waitFor();
  expect(modules).toEqual(["spvld", "spvld_check"]);

  await app.pick(data("objects/ocl-cxx-odr/kernel.spv"), "failed");
  await page.locator("[data-verdict=done]").waitFor({ state: "attached" });
  expect(modules.slice(2)).toEqual(["spvld_demangle"]);

  await app.button("Share").click();
  await expect(app.button("Copy link")).toBeEnabled();
  expect(modules.slice(3)).toEqual(["spvld_share"]);
});

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  const cached = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");

  const built = (name) => readFileSync(join(DIST, name), "utf8");
  /** Its script has another address, as that of any release has. */
  const nextPage = () => ({
    type: "text/html",
    text: built("index.html")
      .replace(/<title>.*</, "<title>The next release<")
      .replace('src="./assets/', 'src="assets/'),
  });

  const nextRelease = () => ({
    "/index.html": nextPage(),
    "/sw.js": { type: "text/javascript", text: built("sw.js").replace(/(index\.html.,revision:.)/, "$1next") },
  });

  test("it works offline after one visit", async ({ page }) => {
    const site = await serve();
    const app = new App(page);
    await app.open(site.url);
    await cached(page);
    site.close();
    await page.reload();
    await app.settled();
    await app.pick(CHAIN);
    await app.show("Symbols");
    await expect(app.rows.first()).toContainText("resolved");
  });

  test("a new release replaces the cached one", async ({ page }) => {
    let next = {};
    const site = await serve((path) => next[path]);
    const app = new App(page);
    await app.open(site.url);
    await cached(page);
    next = nextRelease();
    await page.reload();
    await expect(page).toHaveTitle("The next release");
    await app.settled();
    site.close();
  });

  test("a new release does not reload a page in use, which offers to", async ({ page, context }) => {
    let next = {};
    const site = await serve((path) => next[path]);
    const app = new App(page);
    await app.open(site.url);
    await cached(page);
    await app.pick(CHAIN);
    const title = await page.title();

    next = nextRelease();
    const idle = await context.newPage();
    await idle.goto(site.url);
    await expect(idle).toHaveTitle("The next release");
    await expect(page.getByText("A new release of spvld is ready")).toBeVisible();
    await expect(page).toHaveTitle(title);

    await expect.poll(() => app.mayLeave()).toBe(true);
    await app.button("Reload").click();
    await expect(page).toHaveTitle("The next release");
    await expect(app.inputs).toHaveText(["main.spv", "lighting.spv", "noise.spv"]);
    site.close();
  });

  test("a page that a release overtook while it loaded is replaced", async ({ page }) => {
    const old = [{ type: "text/html", text: built("index.html") }];
    const site = await serve((path) => (path === "/uncached.html" ? (old.pop() ?? nextPage()) : undefined));
    await new App(page).open(site.url);
    await cached(page);
    await page.goto(`${site.url}uncached.html`, { waitUntil: "commit" });
    await expect(page).toHaveTitle("The next release");
    site.close();
  });
});
