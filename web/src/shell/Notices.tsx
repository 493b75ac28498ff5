import { TriangleAlert, X } from "lucide-preact";
import type { JSX } from "preact";
import { retrySaving, saveFailure } from "../state/autosave";
import { dismiss, notices } from "../state/notices";
import { IconButton } from "../ui/controls";
import { classes } from "../ui/format";

export function Notices(): JSX.Element {
  return (
    <div class="notices" role="status">
      {notices.value.map((notice) => (
        <div key={notice} class={classes("notice", notice.tone)}>
          <p>{notice.text}</p>
          {notice.action && (
            <button
              class="button link"
              onClick={() => {
                dismiss(notice);
                notice.action?.run();
              }}
            >
              {notice.action.title}
            </button>
          )}
          <IconButton icon={X} title="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}

export function SaveWarning(): JSX.Element | null {
  if (!saveFailure.value) return null;
  return (
    <div class="banner caution" role="alert">
      <TriangleAlert class="warn" />
      <p>
        <b>Your work is not saved:</b> {saveFailure.value}. Delete old drafts, or save your inputs as files before you
        leave.
      </p>
      <button class="button outlined" onClick={retrySaving}>
        Try again
      </button>
    </div>
  );
}
