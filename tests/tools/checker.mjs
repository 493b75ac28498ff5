// Links files, checks the link in the page's second WebAssembly module, and asks for an interface. Exits 3 on a trap.
import { readFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";
import { Checker, initSync as initCheck } from "../../web/pkg/check/spvld_check.js";
import { initSync as initCore, Session } from "../../web/pkg/core/spvld.js";

process.on("uncaughtException", (error) => {
  process.stderr.write(`${error.stack}\n`);
  process.exit(3);
});

initCore({ module: readFileSync(new URL("../../web/pkg/core/spvld_bg.wasm", import.meta.url)) });
initCheck({ module: readFileSync(new URL("../../web/pkg/check/spvld_check_bg.wasm", import.meta.url)) });
const [session, checker] = [new Session(), new Checker()];
const paths = process.argv.slice(2);
const handlesIn = (holder) => Uint32Array.from(paths, (path) => holder.load(path, readFileSync(path)));
session.link(handlesIn(session), paths.length, ["--target-env=vulkan1.3"]);
const checks = checker.check(handlesIn(checker), session.handover(), false);
checker.entry_view(0, 64);
process.exitCode = checks.is_linked && !checks.is_result_invalid ? 0 : 1;
