import type { LucideIcon } from "lucide-preact";
import type { JSX, RenderableProps } from "preact";

/** Messages put the user's own names between backticks. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

/** For where there is no markup. */
export function plain(text: string): string {
  return text.replaceAll("`", "");
}

export function Paragraph({ text, class: look }: { text: string; class?: string }): JSX.Element {
  return (
    <p class={look}>
      <Prose text={text} />
    </p>
  );
}

/** A chip for each word that is not false. */
export function Chips({ words }: { words: (string | false | undefined)[] }): JSX.Element {
  return (
    <>
      {words.filter(Boolean).map((word, index) => (
        <span key={index} class="chip">
          {word}
        </span>
      ))}
    </>
  );
}

/** Fills a pane that has nothing to show, and says why. */
export function Nothing(props: RenderableProps<{ icon: LucideIcon; text: string }>): JSX.Element {
  return (
    <div class="empty">
      <props.icon />
      <Paragraph text={props.text} />
      {props.children}
    </div>
  );
}
