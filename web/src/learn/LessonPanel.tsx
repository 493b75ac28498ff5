import "./learn.css";
import { ArrowRight, ChevronDown, ChevronRight, Circle, CircleCheck } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Goal } from "#check";
import { whenAnswered } from "../engine/client";
import { ask, verdicts } from "../judge/verdicts";
import { fetchStatic } from "../state/examples";
import { inputs, touched, workspace } from "../state/workspace";
import { Prose } from "../ui/ProblemCard";
import { Markdown } from "./Markdown";
import { addressOf, entriesOf, folderOf, LESSON_TITLE, type Entry } from "./shelves";
import { useFetched } from "./useFetched";

export default function LessonPanel(): JSX.Element | null {
  const lessons = useFetched(() => entriesOf("lesson"), undefined) ?? [];
  const index = lessons.findIndex(({ title }) => LESSON_TITLE + title === workspace.value?.title);
  return index < 0 ? null : <Lesson key={workspace.value?.id} lessons={lessons} index={index} />;
}

/** Whether each goal is met by the latest link of this workspace. */
function useProgress(goals: Goal[]): boolean[] {
  const [met, setMet] = useState<boolean[]>([]);
  const subject = verdicts.value?.subject;
  useEffect(() => {
    if (!subject?.inputs.every((input) => inputs.peek().includes(input))) return;
    const isLatest = (): boolean => verdicts.peek()?.subject === subject;
    const answer = ask(subject, (checker) => checker.assess(goals), isLatest);
    return whenAnswered(answer, (found) => found && setMet(found));
  }, [subject]);
  return met;
}

function Lesson({ lessons, index }: { lessons: Entry[]; index: number }): JSX.Element {
  const { name, title, goals = [] } = lessons[index]!;
  const next = lessons[index + 1];
  const text = useFetched(async () => (await fetchStatic(`${folderOf("lesson", name)}/lesson.md`)).text(), name);
  const met = useProgress(goals);
  const [isOpen, setOpen] = useState(true);
  const isSolved = met.length > 0 && met.every(Boolean);
  return (
    <section class="lesson" aria-label="Lesson" data-solved={met.length > 0 ? String(isSolved) : undefined}>
      <div class="toolbar">
        <h2 class="grow">
          <button class="lesson-title" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? <ChevronDown /> : <ChevronRight />}
            <span class="clip">{title}</span>
            <span class="muted figures">
              {index + 1} of {lessons.length}
            </span>
          </button>
        </h2>
        {touched.value && (
          <a class="button" href={addressOf("lesson", name)}>
            Start over
          </a>
        )}
        {next && (
          <a class={isSolved ? "button primary" : "button"} href={addressOf("lesson", next.name)}>
            Next
            <ArrowRight />
          </a>
        )}
      </div>
      {isOpen && (
        <div class="lesson-text" tabIndex={0} role="group" aria-label="Lesson text">
          {text && <Markdown text={text} />}
        </div>
      )}
      <ul class="goals" aria-label="Tasks" aria-live="polite">
        {goals.map((goal, at) => (
          <li key={at}>
            {met[at] ? <CircleCheck class="good" /> : <Circle class="muted" />}
            <span class="unseen">{met[at] ? "Done: " : "To do: "}</span>
            <span>
              <Prose text={goal.text} />
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
