/** A lesson's text. It is drawn from Markdown's tokens, so HTML in it stays text. */
import { Lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChild, JSX } from "preact";
import { useStore, type Store } from "../state/store";

export function Markdown({ text }: { text: string }): JSX.Element {
  return <>{draw(Lexer.lex(text))}</>;
}

function draw(tokens: Token[]): ComponentChild[] {
  return (tokens as MarkedToken[]).map((token, key) => {
    switch (token.type) {
      case "paragraph":
        return <p key={key}>{draw(token.tokens)}</p>;
      case "heading":
        return <h3 key={key}>{draw(token.tokens)}</h3>;
      case "list":
        return <ul key={key}>{draw(token.items)}</ul>;
      case "list_item":
        return <li key={key}>{draw(token.tokens)}</li>;
      case "strong":
        return <strong key={key}>{draw(token.tokens)}</strong>;
      case "em":
        return <em key={key}>{draw(token.tokens)}</em>;
      case "codespan":
        return <code key={key}>{token.text}</code>;
      case "code":
        return <pre key={key}>{token.text}</pre>;
      case "link":
        return <Pointer key={key} target={token.href} label={draw(token.tokens)} />;
      case "text":
        return token.tokens ? draw(token.tokens) : token.text;
      case "escape":
        return token.text;
      default:
        return token.raw;
    }
  });
}

/** `view:ID` opens a view, and `find:TEXT` selects what the Layout view's search finds first. */
function Pointer({ target, label }: { target: string; label: ComponentChild }): JSX.Element {
  const store = useStore();
  const [, scheme, argument = ""] = /^(view|find):(.*)/.exec(target) ?? [];
  if (!scheme) return /^(https:|#)/.test(target) ? <a href={target}>{label}</a> : <>{label}</>;
  const follow = (): void =>
    void (scheme === "view" ? store.selection.showView(argument) : find(store, argument).catch(store.notices.report));
  return (
    <button class="link" onClick={follow}>
      {label}
    </button>
  );
}

/** In the result or, while that lacks it, in the first input that has it. */
async function find({ link, selection }: Store, text: string): Promise<void> {
  for (const object of [undefined, ...(link.summary.peek()?.objects.keys() ?? [])]) {
    const { offset } = await link.ask((session) => session.search(object, text, 0));
    if (offset === undefined) continue;
    selection.select({ object, offset });
    selection.pane.value = "result";
    return;
  }
}
