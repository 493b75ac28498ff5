import { notify } from "./notices";
import { openScratch, workspace, type Contents } from "./workspace";

/** The `index.json` of a folder under static/. */
interface Manifest {
  title: string;
  inputs: string[];
  flags?: string[];
}

export async function fetchStatic(path: string): Promise<Response> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: ${response.status} ${response.statusText}`);
  return response;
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
export async function openExample(name: string): Promise<void> {
  const before = workspace.peek();
  try {
    const folder = `examples/${name}`;
    const manifest: Manifest = await (await fetchStatic(`${folder}/index.json`)).json();
    const inputs = await fetchInputs(folder, manifest.inputs);
    if (workspace.peek() === before) openScratch(manifest.title, { inputs, flags: manifest.flags });
  } catch (error) {
    notify({ text: `The example could not be fetched (${(error as Error).message}).`, tone: "error" });
    if (!workspace.peek()) openScratch(undefined, { inputs: [] });
  }
}
