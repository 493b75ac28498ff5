import { when, type Store } from "../state/store";

/** By then the page has fetched the parts that follow its first result. */
const QUIET_AFTER_MS = 3000;

const ignore = (): void => {};

async function install(): Promise<void> {
  const { Workbox } = await import("workbox-window");
  const workbox = new Workbox("./sw.js");
  // Not at once: in Chromium, a fetch at the moment of the takeover leaves the new worker stuck.
  workbox.addEventListener("waiting", () => setTimeout(() => workbox.messageSkipWaiting(), QUIET_AFTER_MS));
  await workbox.register();
  await workbox.update();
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
  // Workbox reports a takeover only after registering, and another tab may cause one sooner.
  serviceWorker.addEventListener("controllerchange", () => {
    if (isCached) renew();
    isCached = true;
  });
  if (isCached) isOutdated().then((outdated) => outdated && renew(), ignore);
  // Where a service worker is refused, as in some private windows, the page only needs the network.
  when(
    () => hasSettled.value,
    () => install().catch(ignore),
  );
}
