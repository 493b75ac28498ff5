import "./share.css";
import { Check, Link, Share2, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Mention, Problem } from "#core";
import type { Shared } from "#share";
import { report, whenAnswered } from "../engine/client";
import { notify } from "../state/notices";
import { allProblems } from "../state/problems";
import { inputs } from "../state/workspace";
import { Popover } from "../ui/controls";
import { count } from "../ui/format";
import { saveFile } from "../ui/save";
import { inWorker } from "./client";
import { takeSnapshot } from "./snapshot";

/** More would push a report past what a tracker takes, and the link gives them all again. */
const PROBLEMS_REPORTED = 10;
/** Laying out a field of millions of characters would stall the page. */
const LONGEST_SHOWN = 60_000;

export default function ShareMenu(): JSX.Element {
  const face = (
    <>
      <Share2 />
      <span class="wide-only">Share</span>
    </>
  );
  return (
    <Popover title="Share" face={face} width={380} disabled={inputs.value.length === 0}>
      {() => <SharePanel />}
    </Popover>
  );
}

function placeOf({ file, spot: { span, offset }, excerpt, message }: Mention): string {
  const where = span ? `:${span.start.line}:${span.start.column}` : offset === undefined ? "" : `, word ${offset}`;
  return `  --> ${[file + where, excerpt, message].filter(Boolean).join("  ")}`;
}

function asText(problems: Problem[]): string {
  const lines = problems
    .slice(0, PROBLEMS_REPORTED)
    .flatMap(({ severity, code, message, mentions, notes }) => [
      `${severity}[${code}]: ${message}`,
      ...mentions.map(placeOf),
      ...notes.map((note) => `  note: ${note}`),
    ]);
  if (problems.length > PROBLEMS_REPORTED) lines.push(`and ${problems.length - PROBLEMS_REPORTED} more`);
  return lines.join("\n");
}

function saveZip(): void {
  inWorker((service) => service.writeZip(takeSnapshot())).then((zip) => saveFile("spvld-repro.zip", zip), report);
}

/** Pages that are not served over HTTPS or from this machine have no clipboard. */
async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

function SharePanel(): JSX.Element {
  const [shared, setShared] = useState<Shared>();
  const [copied, setCopied] = useState<"link" | "report">();
  const field = useRef<HTMLInputElement>(null);
  const diagnostics = asText(allProblems.value);
  useEffect(() => {
    const site = location.origin + location.pathname;
    return whenAnswered(
      inWorker((service) => service.share(takeSnapshot(), site, diagnostics)),
      setShared,
    );
  }, [diagnostics]);

  const url = shared?.url;
  const copyLink = (): Promise<void> =>
    copy(url!).then(
      () => setCopied("link"),
      () => {
        field.current!.select();
        notify({ text: "This browser refuses to copy. The link is selected, for you to copy." });
      },
    );
  const copyReport = (): Promise<void> =>
    copy(shared!.report).then(
      () => setCopied("report"),
      () => {
        saveFile("spvld-report.md", shared!.report);
        notify({ text: "This browser refuses to copy, so the report was saved as a file." });
      },
    );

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
          <button class="button primary" disabled={!url} onClick={copyLink}>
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
      <button class="menu-item" disabled={!shared} onClick={copyReport}>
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
