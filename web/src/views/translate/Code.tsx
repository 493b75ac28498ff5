/** Read-only text in any of the four C-like languages. CodeMirror draws only the lines in sight. */
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { theme } from "../../editor/theme";

const KEYWORDS =
  "break|case|const|constant|continue|continuing|default|device|discard|do|else|enable|false|fn|for|fragment|if|in|inout|" +
  "kernel|layout|let|loop|out|return|static|struct|switch|thread|true|typedef|uniform|using|var|vertex|void|while";
const TYPES = String.raw`[biud]?vec\d|mat\d(?:x\d)?|[fiu](?:16|32|64)|(?:float|half|double|u?int|bool)\d?(?:x\d)?|array|ptr|atomic|texture_\w+|sampler\w*`;

/** One group of the pattern for each. */
const TOKENS: [pattern: string, look: string][] = [
  [String.raw`//.*|^#.*`, "comment"],
  [String.raw`@\w+|\[\[.*?\]\]`, "string"],
  [String.raw`\b(?:${KEYWORDS})\b`, "opcode"],
  [String.raw`\b(?:${TYPES})\b`, "enumerant"],
  [String.raw`\b\d[\w.]*`, "number"],
  [String.raw`\b\w+(?=\()`, "result"],
];

const READ_ONLY = [EditorState.readOnly.of(true), EditorView.editable.of(false)];

function colours(): Extension {
  const marks = TOKENS.map(([, look]) => Decoration.mark({ class: `token-${look}` }));
  const matcher = new MatchDecorator({
    regexp: new RegExp(TOKENS.map(([pattern]) => `(${pattern})`).join("|"), "g"),
    decoration: (match) => marks[match.findLastIndex((group) => group !== undefined) - 1]!,
  });
  return ViewPlugin.define(
    (view) => ({
      found: matcher.createDeco(view),
      update(update: ViewUpdate) {
        this.found = matcher.updateDeco(update, this.found);
      },
    }),
    { decorations: ({ found }) => found },
  );
}

export function Code({ label, text }: { label: string; text: string }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  useLayoutEffect(() => {
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    const extensions = [theme, lineNumbers(), colours(), attributes, READ_ONLY];
    const root = host.current!.shadowRoot ?? host.current!.attachShadow({ mode: "open" });
    const view = new EditorView({ parent: root, root, extensions });
    editor.current = view;
    return () => view.destroy();
  }, [label]);
  // In a task of its own, since megabytes take a while to receive and again to cut into lines.
  useEffect(() => {
    const view = editor.current!;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [label, text]);
  return <div ref={host} class="translated" />;
}
