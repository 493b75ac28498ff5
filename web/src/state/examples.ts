import type { Store } from "./store";
import type { Contents } from "./workspace";

/** The `index.json` of a folder under static/. */
export interface Manifest {
  title: string;
  inputs: string[];
  flags?: string[];
}

export async function fetchStatic(path: string): Promise<Response> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: ${response.status} ${response.statusText}`);
  return response;
}

export async function fetchIndex<T>(folder: string): Promise<T> {
  return (await fetchStatic(`${folder}/index.json`)).json();
}

/** The files `names` of a folder under static/, as inputs. */
export function fetchInputs(folder: string, names: string[]): Promise<Contents["inputs"]> {
  return Promise.all(
    names.map(async (name) => {
      const response = await fetchStatic(`${folder}/${name}`);
      return { name, content: await (name.endsWith(".spvasm") ? response.text() : response.blob()) };
    }),
  );
}

/** Opens static/examples/`name`, unless the visitor has brought something else by the time that it arrives. */
export async function openExample({ work, notices }: Store, name: string): Promise<void> {
  const before = work.workspace.peek();
  try {
    const folder = `examples/${name}`;
    const manifest: Manifest = await fetchIndex(folder);
    const inputs = await fetchInputs(folder, manifest.inputs);
    if (work.workspace.peek() === before) work.openScratch(manifest.title, { inputs, flags: manifest.flags });
  } catch (error) {
    notices.notify({ text: `The example could not be fetched (${(error as Error).message}).`, tone: "error" });
    if (!work.workspace.peek()) work.openScratch(undefined, { inputs: [] });
  }
}
