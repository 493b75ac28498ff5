// Links and checks files in the page's second WebAssembly module, and asks for an interface. Exits 3 if it traps.
import { readFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";
import { Checker, initSync } from "../../web/pkg/check/spvld_check.js";

process.on("uncaughtException", (error) => {
  process.stderr.write(`${error.stack}\n`);
  process.exit(3);
});

initSync({ module: readFileSync(new URL("../../web/pkg/check/spvld_check_bg.wasm", import.meta.url)) });
const checker = new Checker();
const handles = process.argv.slice(2).map((path) => checker.load(path, readFileSync(path)));
const checks = checker.check(Uint32Array.from(handles), ["--target-env=vulkan1.3"], false);
checker.entry_view(0, 64);
process.exitCode = checks.is_linked && !checks.is_result_invalid ? 0 : 1;
