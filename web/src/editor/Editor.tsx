import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { diagnosticCount, lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, RangeSet, StateEffect, StateField, type ChangeSpec } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  keymap,
  lineNumbers,
  placeholder,
  type DecorationSet,
  type ViewUpdate,
} from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem, Spot } from "#core";
import { ownSummary } from "../engine/link";
import { wantsKeyboard } from "../inputs/intake";
import { allProblems, applyFix } from "../state/problems";
import { focus, pane, select, selection, spotIn } from "../state/selection";
import { inputs, setText, type Input } from "../state/workspace";
import { assembly } from "./language";
import { positionOf, rangeOf } from "./positions";
import { theme } from "./theme";

/** Marks a change that the workspace already has. */
const fromWorkspace = Annotation.define<true>();
const choose = StateEffect.define<DecorationSet>();

/** The line of the selection. */
const chosenLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((change) => change.is(choose))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** The cursor, scroll position and undo history of inputs that are not open, and the text that they belong to. */
const parked = new WeakMap<Input, { state: EditorState; scroll: StateEffect<unknown> }>();

function inputOf(key: number): Input | undefined {
  return inputs.peek().find((input) => input.key === key);
}

/** The input's objects in the result on screen. */
function objectsOf(key: number): number[] {
  return ownSummary.value?.sources.flatMap((source, index) => (source.key === key ? index : [])) ?? [];
}

function follow(key: number, { state, docChanged, selectionSet, transactions }: ViewUpdate): void {
  if (transactions.some((transaction) => transaction.annotation(fromWorkspace))) return;
  if (docChanged) setText(key, state.doc.toString());
  const isMove = selectionSet && transactions.some((transaction) => transaction.isUserEvent("select"));
  const [object] = objectsOf(key);
  if (object === undefined || !(isMove || (docChanged && selection.peek()))) return;
  const start = positionOf(state.doc, state.selection.main.head);
  const earlier = selection.peek();
  // Typing along one line leaves the selection as it is, and the link refreshes what is known of it.
  if (!isMove && earlier?.byCursor && earlier.object === object && earlier.span?.start.line === start.line) return;
  select({ object, span: { start, end: start }, byCursor: true }, true);
}

/** Left to replace coloured text, Chromium carries the colour over in a style attribute, which the policy forbids. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

function createState(key: number, doc: string): EditorState {
  const extensions = [
    // A string in a disassembly may hold a carriage return, which must survive.
    EditorState.lineSeparator.of("\n"),
    EditorView.contentAttributes.of({ "aria-label": "Assembly", tabindex: "0" }),
    EditorView.updateListener.of((update) => follow(key, update)),
    placeholder("Type or paste SPIR-V assembly. Ctrl+Space completes."),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
    [lineNumbers(), history(), search({ top: true }), chosenLine, typingOverSelection, assembly, theme],
  ];
  return EditorState.create({ doc, extensions });
}

function underlines(view: EditorView, objects: number[], problems: Problem[]): Diagnostic[] {
  const plain = (prose: string): string => prose.replaceAll("`", "");
  return problems.flatMap(({ severity, message, mentions, fix }) =>
    mentions.flatMap(({ spot: { object, span }, message: detail }) => {
      if (!span || !objects.includes(object!)) return [];
      const actions = fix && [{ name: plain(fix.title), apply: () => applyFix(fix) }];
      return {
        ...rangeOf(view.state.doc, span),
        severity,
        message: plain(detail ? `${message}\n${detail}` : message),
        actions,
      };
    }),
  );
}

/** Keeps the underlines in step with the link. */
function showProblems(view: EditorView, key: number): () => void {
  return effect(() => {
    const objects = objectsOf(key);
    if (ownSummary.value?.sources[objects[0]!] !== inputOf(key)) return;
    const found = underlines(view, objects, allProblems.value);
    if (found.length + diagnosticCount(view.state) > 0)
      untracked(() => view.dispatch(setDiagnostics(view.state, found)));
  });
}

/** Marks the selection's line and, if the selection was made elsewhere, scrolls there. */
function showSelection(view: EditorView, key: number): () => void {
  let [scrolledTo, shownIn]: unknown[] = [];
  return effect(() => {
    const [objects, chosen, side] = [objectsOf(key), selection.value, pane.value];
    const found = focus.value?.of === chosen ? objects.map(spotIn).find(Boolean) : undefined;
    const spot: Spot | undefined = chosen?.span && objects.includes(chosen.object!) ? chosen : found;
    const at = spot?.span && rangeOf(view.state.doc, spot.span).from;
    const line =
      at === undefined ? [] : [Decoration.line({ class: "cm-chosen" }).range(view.state.doc.lineAt(at).from)];
    const effects: StateEffect<unknown>[] = [choose.of(Decoration.set(line))];
    const target =
      chosen && !chosen.byCursor && at !== undefined && (scrolledTo !== chosen || shownIn !== side) ? at : undefined;
    if (target !== undefined)
      effects.push(
        EditorView.scrollIntoView(view.state.doc.lineAt(target).from, {
          y: "nearest",
          yMargin: view.dom.clientHeight / 3,
          x: "start",
          xMargin: 100,
        }),
      );
    if (target !== undefined) [scrolledTo, shownIn] = [chosen, side];
    const cursor = target === undefined ? undefined : { anchor: target };
    if (target === undefined && RangeSet.eq([view.state.field(chosenLine)], [Decoration.set(line)])) return;
    queueMicrotask(() => view.dom.isConnected && view.dispatch({ effects, selection: cursor }));
  });
}

/** The list of problems takes its room from the editor, as often as not in the middle of a word. */
function keepCursorInSight(view: EditorView): () => void {
  const observer = new ResizeObserver(() => view.hasFocus && view.dispatch({ scrollIntoView: true }));
  observer.observe(view.dom);
  return () => observer.disconnect();
}

/** The one replacement that turns `old` into `text`, so that a fix leaves the cursor and the history sound. */
function difference(old: string, text: string): ChangeSpec {
  let [from, tail] = [0, 0];
  const most = Math.min(old.length, text.length);
  while (from < most && old[from] === text[from]) from++;
  while (tail < most - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export default function Editor({ input, text }: { input: Input; text: string }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(input);
  latest.current = input;

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts its styles, so the content security policy need allow none inline.
    const root = host.current!.attachShadow({ mode: "open" });
    const earlier = parked.get(input);
    const view = new EditorView({
      state: earlier?.state ?? createState(input.key, text),
      scrollTo: earlier?.scroll,
      parent: root,
      root,
    });
    editor.current = view;
    if (wantsKeyboard.peek() === input.key) view.focus();
    wantsKeyboard.value = undefined;
    const stops = [showProblems(view, input.key), showSelection(view, input.key), keepCursorInSight(view)];
    return () => {
      stops.forEach((stop) => stop());
      parked.set(latest.current, { state: view.state, scroll: view.scrollSnapshot() });
      view.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const view = editor.current!;
    const shown = view.state.doc.toString();
    if (shown !== text && input === inputOf(input.key))
      view.dispatch({ changes: difference(shown, text), annotations: fromWorkspace.of(true) });
  }, [text]);

  return <div ref={host} class="editor" />;
}
