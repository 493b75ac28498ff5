import { signal } from "@preact/signals";
import { Interrupted } from "../engine/supervisor";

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

export class Notices {
  readonly shown = signal<Notice[]>([]);

  notify(notice: Notice): void {
    this.shown.value = [...this.shown.peek().filter(({ topic }) => !topic || topic !== notice.topic), notice];
    if (!notice.stays && notice.tone !== "error") setTimeout(() => this.dismiss(notice), SHOWN_MS);
  }

  dismiss(notice: Notice): void {
    this.shown.value = this.shown.peek().filter((other) => other !== notice);
  }

  offerReload(text: string, tone?: "error"): void {
    this.notify({
      topic: "reload",
      text,
      tone,
      stays: true,
      action: { title: "Reload", run: () => location.reload() },
    });
  }

  /** For `catch`: shows what went wrong, unless a worker was only replaced. */
  readonly report = (error: unknown): undefined => {
    if (!(error instanceof Interrupted)) this.notify({ topic: "query", text: String(error), tone: "error" });
  };
}
