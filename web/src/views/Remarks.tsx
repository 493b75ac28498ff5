import "./Remarks.css";
import { CircleHelp, Hourglass, Info, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { breakdown } from "../judge/verdicts";
import { Prose } from "../ui/ProblemCard";

/** Things worth knowing about a result, none of them a fault. */
export function Notes({ notes }: { notes: string[] }): JSX.Element | null {
  if (notes.length === 0) return null;
  return (
    <ul class="notes">
      {notes.map((note) => (
        <li key={note}>
          <Info />
          <p>
            <Prose text={note} />
          </p>
        </li>
      ))}
    </ul>
  );
}

/** Fills a view that has nothing to show, and says why. */
export function Nothing({
  icon: Icon,
  text,
  children,
}: {
  icon: LucideIcon;
  text: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="empty nothing">
      <Icon />
      <p>
        <Prose text={text} />
      </p>
      {children}
    </div>
  );
}

export const NO_ENTRY_POINTS = "This module has no entry point. To make an exported function one, link with `--entry`.";

/** Until the checking worker has answered for the first time. */
export function Waiting(): JSX.Element {
  if (breakdown.value) return <Nothing icon={CircleHelp} text={`The checks could not run: ${breakdown.value}.`} />;
  return <Nothing icon={Hourglass} text="Checking…" />;
}
