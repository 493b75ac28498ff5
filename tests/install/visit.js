import { chromium, firefox } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename, dirname, resolve } from "node:path";

const BROWSERS = {
  chromium: () => chromium.launch({ executablePath: process.env.CHROMIUM }),
  // This channel drives a stock Firefox, over WebDriver BiDi.
  firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX }),
};

/** Serves `folder` under a sub-path with Python's plain file server, and hands `use` a page that shows it. */
export async function visit(browserName, folder, use) {
  const args = ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", dirname(resolve(folder))];
  const server = spawn("python3", args, { stdio: ["ignore", "pipe", "ignore"] });
  let browser;
  try {
    const [banner] = await once(server.stdout, "data");
    browser = await BROWSERS[browserName]();
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(`http://127.0.0.1:${/port (\d+)/.exec(banner)[1]}/${basename(folder)}/`);
    await use(page);
    if (errors.length > 0) throw new AggregateError(errors, "the page threw");
  } finally {
    await browser?.close();
    server.kill();
  }
}
