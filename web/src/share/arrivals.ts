/** Notices shared links, those of lessons and examples, and repro zips. The code that opens them is fetched only when one comes. */
import { effect } from "@preact/signals";
import { whileOpening } from "../engine/link";
import { notify } from "../state/notices";
import { touched, workspace, type Workspace } from "../state/workspace";

/** The workspace that the address stands for. */
let addressed: Workspace | undefined;

const SHELF_ADDRESS = /^#(lesson|example)\//;

function addressHasLink(): boolean {
  return /^#spv(\d|$)/.test(location.hash) || SHELF_ADDRESS.test(location.hash);
}

export function isLink(text: string): boolean {
  return /^\s*\S*#spv\d+\./.test(text);
}

/** False if it could not be opened, which the visitor has then been told. */
export function openLink(url: string): Promise<boolean> {
  const fragment = url.slice(url.indexOf("#"));
  const opened = SHELF_ADDRESS.test(fragment)
    ? import("../learn/shelves").then((shelves) => shelves.openEntry(fragment))
    : import("./receive").then((receive) => receive.openLink(url));
  return whileOpening(opened).then(
    () => true,
    ({ message }: Error) => (
      notify({ topic: "shared", text: `The link did not open: ${message}.`, tone: "error" }),
      false
    ),
  );
}

/** Opens `files` if they are one repro zip. */
export async function openRepro([file, ...others]: File[]): Promise<boolean> {
  if (!file || others.length > 0 || (await file.slice(0, 2).text()) !== "PK") return false;
  return (await import("./receive")).openZip(file);
}

async function openAddress(): Promise<boolean> {
  addressed = undefined;
  if (!addressHasLink() || !(await openLink(location.href))) return false;
  addressed = workspace.peek();
  return true;
}

/** Once the page shows something else, a reload has to bring that back and not the link. */
function forgetStaleLink(): void {
  const [shown, isEdited] = [workspace.value, touched.value];
  if (addressed && (isEdited || shown !== addressed) && addressHasLink()) {
    history.replaceState(history.state, "", location.pathname + location.search);
  }
}

/** Opens the link in the address, now and whenever it changes. False if there is none to open now. */
export function followAddress(): Promise<boolean> {
  // An entry with state is one of the page's own steps, which Back has returned to.
  addEventListener("hashchange", () => (history.state ? forgetStaleLink() : openAddress()));
  effect(forgetStaleLink);
  return openAddress();
}
