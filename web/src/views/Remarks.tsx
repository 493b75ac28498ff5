import "./Remarks.css";
import { CircleHelp, Hourglass, Info } from "lucide-preact";
import type { JSX } from "preact";
import { useJudge } from "../judge/verdicts";
import { Nothing, Paragraph } from "../ui/Prose";

/** Things worth knowing about a result, none of them a fault. */
export function Notes({ notes }: { notes: string[] }): JSX.Element | null {
  if (notes.length === 0) return null;
  return (
    <ul class="notes">
      {notes.map((note) => (
        <li key={note}>
          <Info />
          <Paragraph text={note} />
        </li>
      ))}
    </ul>
  );
}

/** Until the checking worker has answered for the first time. */
export function Waiting(): JSX.Element {
  const { breakdown } = useJudge();
  if (breakdown.value) return <Nothing icon={CircleHelp} text={`The checks could not run: ${breakdown.value}.`} />;
  return <Nothing icon={Hourglass} text="Checking…" />;
}
