import "./Remarks.css";
import { CircleHelp, Hourglass, Info, type LucideIcon } from "lucide-preact";
import type { JSX, RenderableProps } from "preact";
import { useJudge } from "../judge/verdicts";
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
export function Nothing(props: RenderableProps<{ icon: LucideIcon; text: string }>): JSX.Element {
  const { icon: Icon, text, children } = props;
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

/** Stands in for a view of an entry point, while there is none. */
export function NoEntries({ icon }: { icon: LucideIcon }): JSX.Element {
  const text = "This module has no entry point. To make an exported function one, link with `--entry`.";
  return useJudge().lastLinked.value ? <Nothing icon={icon} text={text} /> : <Waiting />;
}

/** Until the checking worker has answered for the first time. */
export function Waiting(): JSX.Element {
  const { breakdown } = useJudge();
  if (breakdown.value) return <Nothing icon={CircleHelp} text={`The checks could not run: ${breakdown.value}.`} />;
  return <Nothing icon={Hourglass} text="Checking…" />;
}
