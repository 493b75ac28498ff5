import "./listing.css";
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Token, Word } from "#core";
import { useStore } from "../state/store";
import { classes } from "../ui/format";

interface TokensProps {
  tokens: Token[];
  /** The module that their IDs belong to. */
  object: number | undefined;
  /** Makes each ID a button. Rows of a list are reached by its own keys instead. */
  focusable?: boolean;
}

/** An instruction's text. Each operand says its name on hover, and each ID selects its definition. */
export function Tokens({ tokens, object, focusable }: TokensProps): JSX.Element {
  const { selection } = useStore();
  const echoed = useMemo(
    () => computed(() => tokens.find(({ id }) => id !== undefined && id === selection.spotIn(object)?.id)?.id),
    [tokens, object],
  );
  const selectedId = echoed.value;
  const Id = focusable ? "button" : "span";
  return (
    <>
      {tokens.map(({ text, kind, field, id, constant }, index) => {
        const pick = (event: Event): void => {
          event.stopPropagation();
          selection.select({ object, id });
        };
        return (
          <>
            {index > 0 && " "}
            {id === undefined ? (
              <span class={`token-${kind}`} data-tip={field}>
                {text}
              </span>
            ) : (
              <Id class={classes("id", `token-${kind}`, id === selectedId && "echo")} data-tip={field} onClick={pick}>
                {text}
              </Id>
            )}
            {constant && <span class="constant">{constant}</span>}
          </>
        );
      })}
    </>
  );
}

/** An instruction's words, each above the name of its field. */
export function Words({ words }: { words: Word[] }): JSX.Element {
  return (
    <span class="words">
      {words.map(({ hex, field, meaning, kind, offset }) => (
        <span key={offset} class="word" data-tip={`Word ${offset}: ${field}\n${meaning}`}>
          <span class={`token-${kind}`}>{hex}</span>
          <small class="clip">{field}</small>
        </span>
      ))}
    </span>
  );
}
