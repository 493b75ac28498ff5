/** Times the page in Chromium. Each argument is a folder of workloads, as `<shape>/NNNN.spv`. Prints Markdown. */
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { fetchedBeforeFirstResult, gzippedSize, launchOptions, serve } from "./site.js";

const RUNS = 3;
const KEY_PRESSES = 20;
const SHAPES = ["libraries", "fragments"];
const SEARCHES = ["OpFunctionCall", "%100", "@40000", "f1"];

const site = await serve();
const browser = await chromium.launch(launchOptions);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const ms = (value) => `${Math.round(value)} ms`;
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** Runs in the page. `nextResult` gives the time from an event until the frame after its result is drawn. */
function instrument() {
  window.longestTask = 0;
  // Only from the pick on: before it, Playwright spends the main thread on handing over the files.
  addEventListener("change", ({ timeStamp }) => (window.pickedAt ??= timeStamp), true);
  new PerformanceObserver((tasks) => {
    for (const { startTime, duration } of tasks.getEntries()) {
      window.longestTask = Math.max(
        window.longestTask,
        Math.min(duration, startTime + duration - (window.pickedAt ?? Infinity)),
      );
    }
  }).observe({ type: "longtask" });
  window.timeNext = (type) => {
    window.nextResult = new Promise((resolve) => {
      const watch = ({ timeStamp }) => {
        const root = document.querySelector("#app");
        const observer = new MutationObserver(() => {
          if (root.dataset.link === "busy") return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve([performance.now() - timeStamp, root.dataset.link])));
        });
        observer.observe(root, { attributeFilter: ["data-link"] });
      };
      addEventListener(type, watch, { once: true, capture: true });
    });
  };
}

async function freshPage() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(300_000);
  await page.addInitScript(instrument);
  await page.goto(site.url);
  await page.locator(".cm-content").waitFor();
  await page.waitForLoadState("networkidle");
  return page;
}

async function timed(page, eventType, act) {
  await page.evaluate((type) => window.timeNext(type), eventType);
  await act();
  const [time, outcome] = await page.evaluate(() => window.nextResult);
  if (outcome !== "ok") throw new Error("the link failed");
  return time;
}

/** Scrolls to the last row, searches, and opens every view. */
async function explore(page) {
  const list = page.getByRole("tabpanel").getByRole("listbox");
  await list.hover();
  for (let turns = 0; turns < 30; turns++) await page.mouse.wheel(0, 900);
  await list.evaluate((element) => (element.scrollTop = element.scrollHeight));
  await page.waitForFunction(() => {
    const last = document.querySelector(".layout .row:last-child");
    return last.ariaPosInSet === last.ariaSetSize;
  });
  for (const text of SEARCHES) {
    await page.getByRole("searchbox", { name: "Search", exact: true }).fill(text);
    await page.waitForTimeout(500);
  }
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await page.waitForTimeout(1000);
  }
}

function nativeTime(files) {
  const started = performance.now();
  execFileSync("spirv-link", [...files, "-o", devNull]);
  return performance.now() - started;
}

function filesOf(folder, shape) {
  return readdirSync(join(folder, shape))
    .filter((name) => name.endsWith(".spv"))
    .map((name) => join(folder, shape, name));
}

/** Reloads, and gives the time until the draft's result is on screen. */
async function reopen(page) {
  await page.waitForFunction(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await page.addInitScript(() => (window.pickedAt = 0));
  await page.reload({ waitUntil: "commit" });
  const shown = () => document.querySelector("[data-link=ok]") && performance.now();
  return (await page.waitForFunction(shown)).jsonValue();
}

async function measureWorkload(folder, shape, withPeer) {
  const files = filesOf(folder, shape);
  const [times, reopened, longest] = [[], [], []];
  for (let run = 0; run < RUNS; run++) {
    const page = await freshPage();

    times.push(await timed(page, "change", () => page.setInputFiles("input[type=file]", files)));
    await explore(page);
    longest.push(await page.evaluate(() => window.longestTask));
    reopened.push(await reopen(page));
    longest.push(await page.evaluate(() => window.longestTask));
    await page.close();
  }
  const megabytes = (files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6).toFixed(1);
  const peer = withPeer && median(Array.from({ length: RUNS }, () => nativeTime(files)));
  const task = Math.max(...longest);
  row(
    shape,
    files.length,
    megabytes,
    ms(median(times)),
    peer ? `${ms(peer)}: ${(median(times) / peer).toFixed(2)}` : "",
    ms(median(reopened)),
    task ? ms(task) : "under 50 ms",
  );
}

/** A compute shader of 2,000 lines that ends with a constant to type into. */
function longShader() {
  const head = `OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%float = OpTypeFloat 32\n%v0 = OpConstant %float 1\n%main = OpFunction %void None %fn\n%top = OpLabel\n`;
  const body = Array.from({ length: 1988 }, (_, index) => `%v${index + 1} = OpFAdd %float %v${index} %v0\n`);
  return `${head}${body.join("")}OpReturn\nOpFunctionEnd`;
}

async function measureTyping() {
  const page = await freshPage();
  await timed(page, "change", () =>
    page.setInputFiles("input[type=file]", {
      name: "long.spvasm",
      mimeType: "text/plain",
      buffer: Buffer.from(longShader()),
    }),
  );
  await page.locator(".cm-line", { hasText: "%v0 = OpConstant" }).click();
  await page.keyboard.press("End");
  const times = [];
  for (let press = 0; press < KEY_PRESSES; press++) {
    await page.waitForTimeout(250);
    times.push(await timed(page, "keydown", () => page.keyboard.press(press % 2 ? "Backspace" : "5")));
  }
  await page.close();
  return times;
}

/** In the page: the time from a click on `tab` to the last change of the view, once it has been still for a while. */
function timeView(tab) {
  const STILL_MS = 1500;
  return new Promise((resolve) => {
    const started = performance.now();
    let timer;
    const observer = new MutationObserver(() => {
      const taken = performance.now() - started;
      clearTimeout(timer);
      timer = setTimeout(() => (observer.disconnect(), resolve(taken)), STILL_MS);
    });
    observer.observe(document.querySelector("main"), { childList: true, subtree: true });
    tab.click();
  });
}

/** When the verdict is complete, and then how long each view takes on its first showing. */
async function measureViews(files) {
  const page = await freshPage();
  const picked = performance.now();
  if (files) await timed(page, "change", () => page.setInputFiles("input[type=file]", files));
  await page.locator("[data-verdict=done]").waitFor();
  const times = new Map([["Picked to naga's verdict", files && performance.now() - picked]]);
  const [first, ...others] = await page.getByRole("tab").all();
  for (const tab of [...others, first]) times.set(await tab.textContent(), await tab.evaluate(timeView));
  await page.close();
  return times;
}

row(
  "Workload",
  "Objects",
  "MB",
  "Picked to on screen",
  "Native spirv-link: share of it (goal 0.25)",
  "Reload to on screen",
  "Longest main-thread task (goal 100 ms)",
);
row(...Array(7).fill("---"));
for (const [index, folder] of process.argv.slice(2).entries()) {
  for (const shape of SHAPES.filter((name) => existsSync(join(folder, name))))
    await measureWorkload(folder, shape, index === 0 && shape === "libraries");
}
const [small, large] = [await measureViews(), await measureViews(filesOf(process.argv[2], "libraries"))];
console.log("\n| View | Opening example | `libraries` |\n|---|--:|--:|");
for (const [name, time] of large) row(name, small.get(name) ? ms(small.get(name)) : "", ms(time));
const typing = await measureTyping();
console.log(
  `\nKey press to updated views, 2,000 lines: median ${ms(median(typing))}, worst ${ms(Math.max(...typing))} (goal 50 ms)\n`,
);
const earlyBytes = gzippedSize(await fetchedBeforeFirstResult(browser, site));
console.log(`Fetched before the first result: ${Math.round(earlyBytes / 1000)} KB gzipped (goal 500 KB)`);
await browser.close();
site.close();
