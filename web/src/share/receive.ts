import type { Store } from "../state/store";
import { inWorker } from "./client";
import { showSnapshot } from "./snapshot";
import type { Arrival } from "./worker";

async function show(store: Store, title: string, { snapshot, leftOut }: Arrival): Promise<void> {
  const { notices, drafts } = store;
  showSnapshot(store, title, snapshot, true);
  if (leftOut.length > 0)
    notices.notify({ text: `Left out, since this version has no such option: ${leftOut.join(" ")}`, stays: true });
  const own = await drafts.list().catch(() => []);
  if (own.length > 0) notices.notify({ topic: "shared", text: "Your own work is untouched, under Drafts." });
}

export async function openLink(store: Store, url: string): Promise<void> {
  void show(store, "Shared link", await inWorker((service) => service.openLink(url)));
}

/** False for an ordinary zip. */
export async function openZip(store: Store, file: File): Promise<boolean> {
  const arrival = await inWorker((service) => service.openZip(file));
  if (arrival) void show(store, "Repro zip", arrival);
  return arrival !== undefined;
}
