import type { JSX } from "preact";
import { duration, sum } from "../ui/format";
import { Paragraph } from "../ui/Prose";
import { useQuery } from "../ui/useAnswer";

export default function StepsView(): JSX.Element {
  const steps = useQuery((session) => session.steps()) ?? [];
  const total = sum(steps, ({ millis }) => millis);
  const percent = (millis: number): string => `${(100 * millis) / (total || 1)}%`;
  let elapsed = 0;
  return (
    <div class="scroll" tabIndex={0} role="group" aria-label="Steps of the link">
      <ol class="steps">
        {steps.map(({ name, outcome, millis }, index) => (
          <li key={name}>
            <span class="step-number">{index + 1}</span>
            <div>
              <h3>{name}</h3>
              <Paragraph class="muted" text={outcome} />
            </div>
            <span class="step-track">
              <span style={{ marginLeft: percent((elapsed += millis) - millis), width: percent(millis) }} />
            </span>
            <span class="muted figures">{duration(millis)}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
