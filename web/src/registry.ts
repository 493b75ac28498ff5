/** What the page is made of. Every view but the first is fetched when it is first shown. */
import type { ComponentType } from "preact";
import { lazy } from "./ui/lazy";
import { LayoutView } from "./views/LayoutView";

export interface View {
  /** Stands in shared links, so it never changes. */
  id: string;
  title: string;
  component: ComponentType;
  /** The others have nothing to show without a linked module, and are dimmed while that module is out of date. */
  showsFailure?: boolean;
}

export const VIEWS: [View, ...View[]] = [
  { id: "layout", title: "Layout", component: LayoutView, showsFailure: true },
  { id: "ids", title: "IDs", component: lazy(() => import("./views/IdsView")) },
  { id: "symbols", title: "Symbols", component: lazy(() => import("./views/SymbolsView")), showsFailure: true },
  { id: "interface", title: "Interface", component: lazy(() => import("./views/interface/InterfaceView")) },
  { id: "verdict", title: "Verdict", component: lazy(() => import("./views/verdict/VerdictView")), showsFailure: true },
  { id: "steps", title: "Steps", component: lazy(() => import("./views/StepsView")) },
  { id: "translate", title: "Translate", component: lazy(() => import("./views/translate/TranslateView")) },
  { id: "run", title: "Run", component: lazy(() => import("./views/run/RunView")) },
];

/** The first stands in for one that this release does not have. */
export function viewOf(id: string): View {
  return VIEWS.find((view) => view.id === id) ?? VIEWS[0];
}

export type SlotName = "topBarStart" | "topBarEnd" | "statusBar" | "aboveInputs" | "besidePicture";

/** Parts of the shell that are mounted, and so fetched, only after the first result. */
export const SLOTS: Record<SlotName, ComponentType[]> = {
  topBarStart: [lazy(() => import("./learn/ShelfMenus"))],
  topBarEnd: [lazy(() => import("./share/ShareMenu"))],
  statusBar: [lazy(() => import("./views/verdict/VerdictBadge"))],
  aboveInputs: [lazy(() => import("./learn/LessonSlot"))],
  besidePicture: [lazy(() => import("./views/run/Thumbnail"))],
};
