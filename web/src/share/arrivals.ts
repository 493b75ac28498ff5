/** Notices links and repro zips. The code that opens them is fetched only when one comes. */
import { effect } from "@preact/signals";
import type { Store } from "../state/store";
import type { Workspace } from "../state/workspace";

const SHELF_ADDRESS = /^#(lesson|example)\//;

function addressHasLink(): boolean {
  return /^#spv(\d|$)/.test(location.hash) || SHELF_ADDRESS.test(location.hash);
}

export function isLink(text: string): boolean {
  return /^\s*\S*#spv\d+\./.test(text);
}

/** False if it could not be opened, which the visitor has then been told. */
export async function openLink(store: Store, url: string): Promise<boolean> {
  const fragment = url.slice(url.indexOf("#"));
  const opened = SHELF_ADDRESS.test(fragment)
    ? import("../learn/shelves").then((shelves) => shelves.openEntry(store, fragment))
    : import("./receive").then((receive) => receive.openLink(store, url));
  try {
    await store.link.whileOpening(opened);
    return true;
  } catch (error) {
    const text = `The link did not open: ${(error as Error).message}.`;
    store.notices.notify({ topic: "shared", text, tone: "error" });
    return false;
  }
}

/** Opens `files` if they are one repro zip. */
export async function openRepro(store: Store, [file, ...others]: File[]): Promise<boolean> {
  if (!file || others.length > 0 || (await file.slice(0, 2).text()) !== "PK") return false;
  return (await import("./receive")).openZip(store, file);
}

/** Opens the link in the address, now and whenever it changes. False if there is none to open now. */
export function followAddress(store: Store): Promise<boolean> {
  const { workspace, touched } = store.work;
  let addressed: Workspace | undefined;
  const openAddress = async (): Promise<boolean> => {
    addressed = undefined;
    if (!addressHasLink() || !(await openLink(store, location.href))) return false;
    addressed = workspace.peek();
    return true;
  };
  // Once the page shows something else, a reload has to bring that back and not the link.
  const forgetStaleLink = (): void => {
    const [shown, isEdited] = [workspace.value, touched.value];
    if (addressed && (isEdited || shown !== addressed) && addressHasLink())
      history.replaceState(history.state, "", location.pathname + location.search);
  };
  // An entry with state is one of the page's own steps, which Back has returned to.
  addEventListener("hashchange", () => (history.state ? forgetStaleLink() : openAddress()));
  effect(forgetStaleLink);
  return openAddress();
}
