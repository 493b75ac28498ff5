import { effect } from "@preact/signals";
import { notify } from "../state/notices";
import { hasSettled } from "./Slot";

/** Installs the service worker. A new release takes over at once, but never reloads a page that is in use. */
export function keepOffline(): void {
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) return;
  const { serviceWorker } = navigator;
  let isCached = serviceWorker.controller !== null;
  let isInUse = false;
  for (const type of ["pointerdown", "keydown", "drop", "change"]) addEventListener(type, () => (isInUse = true), true);
  serviceWorker.addEventListener("controllerchange", () => {
    if (isCached && !isInUse) location.reload();
    else if (isCached) {
      const action = { title: "Reload", run: () => location.reload() };
      notify({ topic: "reload", text: "A new release of spvld is ready.", action, stays: true });
    }
    isCached = true;
  });
  effect(() => {
    // Where it is refused, as in some private windows, the page only needs the network.
    if (hasSettled.value)
      serviceWorker
        .register("./sw.js")
        .then((installed) => installed.update())
        .catch(() => {});
  });
}
