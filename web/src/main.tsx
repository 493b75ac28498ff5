import "./ui/base.css";
import { render } from "preact";
import { followAddress } from "./share/arrivals";
import { App } from "./shell/App";
import { keepOffline } from "./shell/offline";
import { openExample } from "./state/examples";
import { Store, StoreContext } from "./state/store";

const store = new Store();
const root = document.documentElement;
store.preferences.theme.subscribe((theme) => (root.dataset.theme = theme));
store.hasSettled.subscribe((hasSettled) => root.classList.toggle("settled", hasSettled));
render(
  <StoreContext value={store}>
    <App />
  </StoreContext>,
  document.body,
);
keepOffline(store);
// Not awaited at the top level, which makes the bundler cut the first fetch into dozens of small files.
void openFirstWorkspace();

async function openFirstWorkspace(): Promise<void> {
  if (!(await followAddress(store)) && !(await store.autosave.restoreDraft())) await openExample(store, "opening");
}
