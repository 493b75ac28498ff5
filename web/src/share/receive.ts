import { listDrafts } from "../state/drafts";
import { notify } from "../state/notices";
import { inWorker } from "./client";
import { showSnapshot } from "./snapshot";
import type { Arrival } from "./worker";

function show(title: string, { snapshot, leftOut }: Arrival): void {
  showSnapshot(title, snapshot, true);
  if (leftOut.length > 0) {
    notify({ text: `Left out, since this version has no such option: ${leftOut.join(" ")}`, stays: true });
  }
  const reassure = (): void => notify({ topic: "shared", text: "Your own work is untouched, under Drafts." });
  void listDrafts().then(
    (drafts) => drafts.length > 0 && reassure(),
    () => {},
  );
}

export async function openLink(url: string): Promise<void> {
  show("Shared link", await inWorker((service) => service.openLink(url)));
}

/** False for an ordinary zip. */
export async function openZip(file: File): Promise<boolean> {
  const arrival = await inWorker((service) => service.openZip(file));
  if (arrival) show("Repro zip", arrival);
  return arrival !== undefined;
}
