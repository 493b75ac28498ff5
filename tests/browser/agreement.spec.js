/** The page's verdict on a link is that of `spvld link --check`, under every link option. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { initSync, Session } from "#core";
import { CHAIN, caseFiles, data, expect, SPVLD, test } from "./helpers.js";

const VULKAN = "--target-env=vulkan1.3";

const INPUTS = {
  "a shader": CHAIN,
  "a shader that lacks a library": CHAIN.slice(0, 2),
  "a library": CHAIN.slice(1),
  "a shader with spare exports": caseFiles("dead-code", "a", "lib"),
  "an import in dead code": caseFiles("undefined-symbols", "c"),
  "pointers that differ": caseFiles("pointer-mismatch", "a", "b"),
  "exported functions": caseFiles("new-entry", "lib"),
  "entry points of one name": caseFiles("entry-name-clash", "a", "b"),
  placeholders: ["main", "maths"].map((name) => data(`objects/awkward/glsl-placeholder/${name}.spv`)),
  "an integer sum of floats": [data("cases/invalid/iadd_on_float.spv")],
  "an input with no location": [data("cases/invalid/missing_location.spv")],
  "a fault that the link mends": [data("cases/invalid/missing_interface.spv")],
};

/** Each states its outcome, so that the two cannot agree by both failing for some other reason. */
const CASES = [
  ["a shader", [], "valid"],
  ["a shader", ["--strip-debug", VULKAN], "valid"],
  ["a shader", ["--verify-ids"], "valid"],
  ["a shader", ["--target-env=vulkan1.0"], "not linked"],
  ["a library", ["--create-library", VULKAN], "valid"],
  ["a library", [VULKAN], "invalid"],
  ["a shader that lacks a library", [], "not linked"],
  ["a shader that lacks a library", ["--allow-partial-linkage", VULKAN], "valid"],
  ["a shader with spare exports", ["--keep=spare"], "valid"],
  ["a shader with spare exports", ["--keep=spare", VULKAN], "invalid"],
  ["an import in dead code", ["--no-gc"], "valid"],
  ["an import in dead code", ["--no-gc", VULKAN], "invalid"],
  ["pointers that differ", [], "not linked"],
  ["pointers that differ", ["--allow-pointer-mismatch"], "valid"],
  ["exported functions", ["--entry=compute:work:8,4,1", VULKAN], "valid"],
  ["exported functions", ["--entry=compute:value"], "not linked"],
  ["entry points of one name", ["--rename-entry=b.spvasm:main=other", VULKAN], "valid"],
  ["placeholders", ["--import=square", "--import=addBias", VULKAN], "valid"],
  ["placeholders", ["--import=square"], "not linked"],
  ["placeholders", ["--import=main.spv:square", "--distinct=addBias", VULKAN], "valid"],
  ["an integer sum of floats", [], "invalid"],
  ["an integer sum of floats", ["--create-library", VULKAN], "invalid"],
  ["an integer sum of floats", ["--allow-partial-linkage", "--strip-debug"], "invalid"],
  ["an input with no location", ["--verify-ids", VULKAN], "invalid"],
  ["a fault that the link mends", [VULKAN], "valid"],
];

const distinct = (words) => [...new Set(words)].toSorted();

function verdictOfCli(files, flags) {
  const link = (...more) => spawnSync(SPVLD, ["link", ...more, ...flags, ...files, "-o", "-"]);
  const [plain, checked] = [link(), link("--check")];
  if (plain.error) throw plain.error;
  const codes = distinct(String(checked.stderr).match(/(?<=^(?:error|warning)\[)[\w-]+/gm) ?? []);
  if (plain.status !== 0) return { outcome: "not linked", codes };
  return { outcome: checked.status === 0 ? "valid" : "invalid", codes, bytes: plain.stdout };
}

const codesIn = (part) => part.locator("[data-code]").evaluateAll((cards) => cards.map((card) => card.dataset.code));

async function verdictOfPage(app) {
  await app.show("Verdict");
  await expect(app.view.getByRole("group", { name: "Verdict" })).toHaveAttribute("aria-busy", "false");
  const result = app.stage("Linked module");
  const outcome = { good: "valid", bad: "invalid", muted: "not linked" }[await result.getAttribute("data-tone")];
  // A fault that the result has from an input is listed once, under that input.
  const parts = outcome === "invalid" ? [app.problems, result, app.stage("Inputs")] : [app.problems, result];
  const codes = distinct((await Promise.all(parts.map(codesIn))).flat());
  return outcome === "not linked" ? { outcome, codes } : { outcome, codes, bytes: await app.download() };
}

test("every link option has a case", () => {
  initSync({ module: readFileSync(new URL("../../web/pkg/core/spvld_bg.wasm", import.meta.url)) });
  const options = new Session().flags().map(({ name }) => `--${name}`);
  const covered = CASES.flatMap(([, flags]) => flags.map((flag) => flag.split("=")[0]));
  expect(distinct(covered)).toEqual(distinct(options));
});

for (const [inputs, flags, outcome] of CASES) {
  test(`${[inputs, ...flags].join(" ")}: ${outcome}`, async ({ app }) => {
    const expected = verdictOfCli(INPUTS[inputs], flags);
    expect(expected.outcome).toBe(outcome);
    if (outcome !== "valid") expect(expected.codes).not.toEqual([]);

    await app.add(INPUTS[inputs]);
    await app.setOptions(flags, outcome === "not linked" ? "failed" : "ok");
    expect(await verdictOfPage(app)).toEqual(expected);
  });
}
