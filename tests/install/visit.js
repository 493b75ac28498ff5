import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename, dirname, resolve } from "node:path";
// Playwright drives only its own build of Firefox, and the point here is the one that people have.
import { launch } from "puppeteer-core";

const FAILURE = resolve(import.meta.dirname, "../../target/install-failure.png");

const BROWSERS = {
  chromium: (downloads) => ({
    executablePath: process.env.CHROMIUM,
    args: process.getuid?.() === 0 ? ["--no-sandbox"] : [],
    downloadBehavior: { policy: "allow", downloadPath: downloads },
  }),
  firefox: (downloads) => ({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
  }),
};

/** Serves `folder` under a sub-path with Python's plain file server, and hands `use` a page that shows it.
 * Downloads go into `folder`. */
export async function visit(browserName, folder, use) {
  const args = ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", dirname(resolve(folder))];
  const server = spawn("python3", args, { stdio: ["ignore", "pipe", "ignore"] });
  let browser;
  try {
    const [banner] = await once(server.stdout, "data");
    browser = await launch({
      ...BROWSERS[browserName](resolve(folder)),
      defaultViewport: { width: 1400, height: 900 },
    });
    const page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(`http://127.0.0.1:${/port (\d+)/.exec(banner)[1]}/${basename(folder)}/`);
    await use(page).catch(async (error) => {
      await page.screenshot({ path: FAILURE });
      throw new AggregateError([error, ...errors], `${FAILURE} shows the page`);
    });
    if (errors.length > 0) throw new AggregateError(errors, "the page threw");
  } finally {
    await browser?.close();
    server.kill();
  }
}
