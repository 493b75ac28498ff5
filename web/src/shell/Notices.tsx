import { TriangleAlert, X } from "lucide-preact";
import type { JSX } from "preact";
import type { Notice } from "../state/notices";
import { useStore } from "../state/store";
import { IconButton } from "../ui/controls";
import { classes } from "../ui/format";

export function Notices(): JSX.Element {
  const { notices } = useStore();
  const act = (notice: Notice): void => {
    notices.dismiss(notice);
    notice.action?.run();
  };
  return (
    <div class="notices" role="status">
      {notices.shown.value.map((notice) => (
        <div key={notice} class={classes("notice", notice.tone)}>
          <p>{notice.text}</p>
          {notice.action && (
            <button class="button link" onClick={() => act(notice)}>
              {notice.action.title}
            </button>
          )}
          <IconButton icon={X} title="Dismiss" onClick={() => notices.dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}

export function SaveWarning(): JSX.Element | null {
  const { autosave } = useStore();
  if (!autosave.failure.value) return null;
  return (
    <div class="banner caution" role="alert">
      <TriangleAlert class="warn" />
      <p>
        <b>Your work is not saved:</b> {autosave.failure.value}. Delete old drafts, or save your inputs as files before
        you leave.
      </p>
      <button class="button outlined" onClick={() => autosave.saveAll()}>
        Try again
      </button>
    </div>
  );
}
