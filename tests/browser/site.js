/** What the tests and the benchmark share: the built site on loopback, and the browser that opens it. */
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import sirv from "sirv";

export const ROOT = join(import.meta.dirname, "../..");
export const DIST = join(ROOT, "web/dist");

/** Never the root, so that every test also shows that the site works from a sub-path. */
const SUB_PATH = "/some/where/";

/** A plain static server. `override` may answer for a path with other text. */
export async function serve(override = () => undefined) {
  if (!existsSync(DIST)) throw new Error("web/dist is missing: run `cargo xtask build`");
  const files = sirv(DIST, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(SUB_PATH)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    const other = override(request.url.split("?")[0]);
    if (other) response.writeHead(200, { "content-type": other.type, "cache-control": "no-store" }).end(other.text);
    else files(request, response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, close };
}

function findChromium() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  return process.env.CHROMIUM || candidates.find(existsSync);
}

export const launchOptions = { executablePath: findChromium(), args: ["--disable-quic"] };

/** The paths that a first visit has asked for by the time that its result is on screen. */
export async function fetchedBeforeFirstResult(browser, site) {
  const context = await browser.newContext({ serviceWorkers: "block" });
  const page = await context.newPage();
  const requests = [];
  context.on("request", (request) => requests.push(request));
  await page.addInitScript(() => {
    const note = () =>
      document.querySelector("[data-link=ok]") && (window.shownAt ??= performance.timeOrigin + performance.now());
    new MutationObserver(note).observe(document, { subtree: true, attributeFilter: ["data-link"] });
  });
  await page.goto(site.url);
  const shownAt = await (await page.waitForFunction(() => window.shownAt)).jsonValue();
  await page.waitForLoadState("networkidle");
  // A request has no start time until it is answered.
  const answered = await Promise.all(requests.map((request) => request.response().then(() => request)));
  const early = answered.filter((request) => request.timing().startTime <= shownAt);
  const paths = new Set(early.map((request) => request.url().slice(site.url.length) || "index.html"));
  await context.close();
  if (![...paths].some((path) => path.endsWith(".wasm"))) throw new Error("the worker's requests were not seen");
  return [...paths];
}

export const gzippedSize = (paths) =>
  paths.reduce((sum, path) => sum + gzipSync(readFileSync(join(DIST, path))).length, 0);
