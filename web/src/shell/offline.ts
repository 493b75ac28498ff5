import { effect } from "@preact/signals";
import type { Store } from "../state/store";

/** By then the page has fetched the parts that follow its first result. */
const QUIET_AFTER_MS = 3000;

/** Not at once: in Chromium, a fetch at the moment of the takeover leaves the new worker stuck. */
function takeOverWhenQuiet(registration: ServiceWorkerRegistration): void {
  const later = (): void =>
    void setTimeout(() => registration.waiting?.postMessage({ type: "SKIP_WAITING" }), QUIET_AFTER_MS);
  if (registration.installing) registration.installing.addEventListener("statechange", later, { once: true });
  else later();
}

/** A takeover while the page was on its way raises no event, so this asks what a reload would bring. */
async function isOutdated(): Promise<boolean> {
  const latest = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  const entry = latest.querySelector("script[type=module][src]")?.getAttribute("src");
  return !!entry && !Array.from(document.scripts).some((script) => script.getAttribute("src") === entry);
}

/** Installs the service worker. A new release takes over by itself, but never reloads a page that is in use. */
export function keepOffline({ notices, hasSettled }: Store): void {
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) return;
  const { serviceWorker } = navigator;
  let isCached = serviceWorker.controller !== null;
  let isInUse = false;
  for (const type of ["pointerdown", "keydown", "drop", "change"]) addEventListener(type, () => (isInUse = true), true);
  const renew = (): void => (isInUse ? notices.offerReload("A new release of spvld is ready.") : location.reload());
  serviceWorker.addEventListener("controllerchange", () => {
    if (isCached) renew();
    isCached = true;
  });
  if (isCached)
    isOutdated().then(
      (outdated) => outdated && renew(),
      () => {},
    );
  effect(() => {
    // Where it is refused, as in some private windows, the page only needs the network.
    if (hasSettled.value)
      serviceWorker
        .register("./sw.js")
        .then((registration) => registration.update().then(() => takeOverWhenQuiet(registration)))
        .catch(() => {});
  });
}
