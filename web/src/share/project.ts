/** Between the page's inputs and the bytes that Rust takes. For workers, which can afford to read every file. */
import type { Project } from "#share";
import { bytesOf } from "../engine/serve";
import type { Contents } from "../state/workspace";

/** What a link or a repro zip holds. */
export interface Snapshot extends Required<Contents> {
  view: string;
  selection: string;
}

export async function toProject({ inputs, ...rest }: Snapshot): Promise<Project> {
  const read = inputs.map(async ({ name, content, enabled = true }) => ({
    name,
    enabled,
    bytes: await bytesOf(content),
  }));
  return { ...rest, made_by: "", inputs: await Promise.all(read) };
}

export function fromProject({ inputs, flags, view, selection }: Project): Snapshot {
  const files = inputs.map(({ name, bytes, enabled }) => ({ name, enabled, content: new Blob([bytes]) }));
  return { inputs: files, flags, view, selection };
}
