// A user of the package, compiled under --strict against the package's own types.
import { link, type LinkOutcome } from "spvld-wasm";

export function linkAll(files: Uint8Array[]): Uint8Array {
  const { bytes, problems }: LinkOutcome = link(files.map((content, index) => ({ name: `${index}.spv`, content })));
  if (!bytes) throw new Error(problems.map((problem) => problem.message).join("\n"));
  return bytes;
}

// @ts-expect-error If the package's types were missing or `any`, this line would pass.
export const misuse = (): unknown => link("main.spv");
