// Links files in the page's WebAssembly session, and asks what each view asks. Exits 3 if it traps.
import { readFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";
import { initSync, Session } from "../../web/pkg/core/spvld.js";

process.on("uncaughtException", (error) => {
  process.stderr.write(`${error.stack}\n`);
  process.exit(3);
});

initSync({ module: readFileSync(new URL("../../web/pkg/core/spvld_bg.wasm", import.meta.url)) });
const session = new Session();
const handles = process.argv.slice(2).map((path) => session.load(path, readFileSync(path)));
const summary = session.link(Uint32Array.from(handles), handles.length, []);
session.picture(18, 0);
session.symbols("", 0, 50);
session.symbol_graph(0);
session.id_overview();
for (const filter of ["merged", "apart", "dropped", "all"]) session.ids(filter, "", 0, 50);

const folding = { level: "nothing", toggled: [] };
for (const object of summary.ok ? [undefined, 0] : [0]) {
  const words = (object === undefined ? summary.output : summary.objects[object]).bytes / 4;
  for (const offset of [words >> 1, (words * 3) >> 2, Math.max(words - 8, 0)]) {
    const { row } = session.reveal(object, folding, offset);
    session.rows(object, folding, { names: true, constants: true, words: false }, row, 50);
    session.focus({ object, offset });
    session.dependencies({ object, offset });
  }
  session.search(object, "x1", 1);
}
process.exitCode = summary.ok ? 0 : 1;
