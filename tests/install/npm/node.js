import { readFileSync } from "node:fs";
import { initSync } from "spvld-wasm";
import { linkAll } from "./link.js";

initSync({ module: readFileSync(new URL(import.meta.resolve("spvld-wasm/spvld_bg.wasm"))) });
process.stdout.write(linkAll(process.argv.slice(2).map((path) => readFileSync(path))));
