import "./share.css";
import { Check, Link, Share2, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Excerpt, Mention, Problem } from "#core";
import type { Shared } from "#share";
import { useJudge } from "../judge/verdicts";
import { useStore } from "../state/store";
import { Popover } from "../ui/controls";
import { count } from "../ui/format";
import { saveFile } from "../ui/save";
import { useAnswer } from "../ui/useAnswer";
import { inWorker } from "./client";
import { takeSnapshot } from "./snapshot";

/** More would push a report past what a tracker takes, and the link gives them all again. */
const PROBLEMS_REPORTED = 10;
/** Laying out a field of millions of characters would stall the page. */
const LONGEST_SHOWN = 60_000;
const REFUSALS = {
  link: "This browser refuses to copy. The link is selected, for you to copy.",
  report: "This browser refuses to copy, so the report was saved as a file.",
};

export default function ShareMenu(): JSX.Element {
  return (
    <Popover title="Share" icon={Share2} width={380} disabled={useStore().work.inputs.value.length === 0}>
      <SharePanel />
    </Popover>
  );
}

function placeOf({ file, spot: { span, offset }, excerpt, message }: Mention): string {
  const where = span ? `:${span.start.line}:${span.start.column}` : offset === undefined ? "" : `, word ${offset}`;
  return `  --> ${[file + where, excerpt, message].filter(Boolean).join("  ")}`;
}

function asText({ rows, total }: Excerpt<Problem>): string {
  const lines = rows
    .slice(0, PROBLEMS_REPORTED)
    .flatMap(({ severity, code, message, mentions, notes }) => [
      `${severity}[${code}]: ${message}`,
      ...mentions.map(placeOf),
      ...notes.map((note) => `  note: ${note}`),
    ]);
  if (total > PROBLEMS_REPORTED) lines.push(`and ${total - PROBLEMS_REPORTED} more`);
  return lines.join("\n");
}

function SharePanel(): JSX.Element {
  const store = useStore();
  const { notices } = store;
  const [copied, setCopied] = useState<"link" | "report">();
  const field = useRef<HTMLInputElement>(null);
  const diagnostics = asText(useJudge().problems.value);
  const site = location.origin + location.pathname;
  const pack = (): Promise<Shared> => inWorker((service) => service.share(takeSnapshot(store), site, diagnostics));
  const shared = useAnswer(pack, [diagnostics]);
  const saveZip = (): Promise<void> =>
    inWorker((service) => service.writeZip(takeSnapshot(store))).then(
      (zip) => saveFile("spvld-repro.zip", zip),
      notices.report,
    );

  const url = shared?.url;
  const copy = async (what: "link" | "report"): Promise<void> => {
    try {
      // Pages that are not served over HTTPS or from this machine have no clipboard.
      await navigator.clipboard.writeText(what === "link" ? url! : shared!.report);
      setCopied(what);
    } catch {
      if (what === "link") field.current!.select();
      else saveFile("spvld-report.md", shared!.report);
      notices.notify({ text: REFUSALS[what] });
    }
  };

  return (
    <div class="share" aria-busy={!shared}>
      {(!shared || url) && (
        <div class="share-link">
          <input
            ref={field}
            type="text"
            class="grow mono"
            aria-label="Link"
            readOnly
            value={url && url.length <= LONGEST_SHOWN ? url : ""}
            placeholder={url ? "Too long to show" : "Packing…"}
            onFocus={(event) => event.currentTarget.select()}
          />
          <button class="button primary" disabled={!url} onClick={() => copy("link")}>
            {copied === "link" ? <Check /> : <Link />}
            {copied === "link" ? "Copied" : "Copy link"}
          </button>
        </div>
      )}
      {shared?.warning ? (
        <p class="share-note">
          <TriangleAlert class="warn" />
          <span>{shared.warning} The repro zip holds the same.</span>
        </p>
      ) : (
        <p class="share-note">
          The link itself holds the inputs, options, view and selection{url && `, in ${count(url.length)} characters`}.
          Nothing is uploaded.
        </p>
      )}
      <button class="menu-item" disabled={!shared} onClick={() => copy("report")}>
        {copied === "report" ? "Bug report copied" : "Copy bug report"}
        <small>
          {shared?.needs_zip
            ? "Markdown with the diagnostics, command and versions. Attach the repro zip to it."
            : "Markdown with the link, diagnostics, command and versions."}
        </small>
      </button>
      <button class="menu-item" onClick={saveZip}>
        Save repro zip
        <small>A file that trackers accept. Drop it on this page to open it.</small>
      </button>
      <span class="unseen" role="status">
        {copied && `The ${copied} is copied`}
      </span>
    </div>
  );
}
