/** What the tests and the benchmark share: the built site on loopback, and the browser that opens it. */
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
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
