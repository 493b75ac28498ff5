import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  /** A notice replaces an earlier one on the same topic. */
  topic?: string;
  /** An error stays until it is dismissed. */
  tone?: "error";
  action?: { title: string; run: () => void };
  stays?: boolean;
}

const SHOWN_MS = 7000;

export const notices = signal<Notice[]>([]);

export function notify(notice: Notice): void {
  notices.value = [...notices.peek().filter(({ topic }) => !topic || topic !== notice.topic), notice];
  if (!notice.stays && notice.tone !== "error") setTimeout(() => dismiss(notice), SHOWN_MS);
}

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}
