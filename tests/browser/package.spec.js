/** The page's first module is also the npm package. These run in Node. */
import { readFileSync } from "node:fs";
import { assemble, disassemble, initSync, link } from "#core";
import { CHAIN, cli, expect, test } from "./helpers.js";

initSync({ module: readFileSync(new URL("../../web/pkg/core/spvld_bg.wasm", import.meta.url)) });

const binaries = CHAIN.map((name) => ({ name, content: readFileSync(name) }));

test("link gives the CLI's bytes, and throws only for a bad flag", () => {
  expect(cli("link", "--strip-debug", ...CHAIN, "-o", "-").equals(link(binaries, ["--strip-debug"]).bytes)).toBe(true);
  const failed = link(binaries.slice(0, 1));
  expect([failed.bytes, failed.problems[0].code]).toEqual([undefined, "undefined-symbol"]);
  expect(() => link(binaries, ["--nonsense"])).toThrow("unknown option");
});

test("text goes in as a string", () => {
  const content = disassemble(binaries[0]);
  expect(assemble({ name: "main", content }).bytes).toHaveLength(binaries[0].content.length);
  const [problem] = assemble({ name: "slip", content: "OpCapability Shadr" }).problems;
  expect(problem.mentions[0]).toMatchObject({ file: "slip", spot: { span: { start: { line: 1, column: 14 } } } });
});
