import type { JSX } from "preact";
import { useStore } from "../state/store";
import { lazy } from "../ui/lazy";
import { LESSON_TITLE } from "./shelves";

const LessonPanel = lazy(() => import("./LessonPanel"));

/** Fetches the panel only for a workspace that began as a lesson. */
export default function LessonSlot(): JSX.Element | null {
  return useStore().work.workspace.value?.title?.startsWith(LESSON_TITLE) ? <LessonPanel /> : null;
}
