import "./learn.css";
import { ArrowRight, ChevronDown, ChevronRight, Circle, CircleCheck } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Goal } from "#check";
import { useJudge } from "../judge/verdicts";
import { fetchStatic } from "../state/examples";
import { useStore } from "../state/store";
import { Prose } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";
import { Markdown } from "./Markdown";
import { addressOf, entriesOf, folderOf, LESSON_TITLE, type Entry } from "./shelves";

export default function LessonPanel(): JSX.Element | null {
  const store = useStore();
  const { workspace } = store.work;
  const lessons = useAnswer(() => entriesOf(store, "lesson"), []) ?? [];
  const index = lessons.findIndex(({ title }) => LESSON_TITLE + title === workspace.value?.title);
  return index < 0 ? null : <Lesson key={workspace.value?.id} lessons={lessons} index={index} />;
}

/** Whether each goal is met by the latest link of this workspace. */
function useProgress(goals: Goal[]): boolean[] {
  const judge = useJudge();
  const subject = judge.verdicts.value?.subject;
  const isOwn = subject?.result.workspace === useStore().work.workspace.value;
  const assess = (isWanted: () => boolean) =>
    subject && isOwn ? judge.ask(subject, (checker) => checker.assess(goals), isWanted) : undefined;
  return useAnswer(assess, [subject]) ?? [];
}

function Lesson({ lessons, index }: { lessons: Entry[]; index: number }): JSX.Element {
  const { touched } = useStore().work;
  const { name, title, goals = [] } = lessons[index]!;
  const next = lessons[index + 1];
  const text = useAnswer(async () => (await fetchStatic(`${folderOf("lesson", name)}/lesson.md`)).text(), [name]);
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
