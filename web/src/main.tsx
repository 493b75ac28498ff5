import "./ui/base.css";
import { render } from "preact";
import { startLinking } from "./engine/link";
import { followAddress } from "./share/arrivals";
import { App } from "./shell/App";
import { keepOffline } from "./shell/offline";
import { restoreDraft, startSaving } from "./state/autosave";
import { openExample } from "./state/examples";

render(<App />, document.body);
startLinking();
startSaving();
keepOffline();
if (!(await followAddress()) && !(await restoreDraft())) await openExample("opening");
