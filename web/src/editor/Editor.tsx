import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { diagnosticCount, lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import {
  Annotation,
  EditorState,
  RangeSet,
  StateEffect,
  type ChangeSpec,
  type TransactionSpec,
} from "@codemirror/state";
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
import { judgePart } from "../judge/verdicts";
import { applyFix, fixesOf } from "../state/fixes";
import { usePart, useStore, type Store } from "../state/store";
import type { Input } from "../state/workspace";
import { plain } from "../ui/Prose";
import { assembly } from "./language";
import { marksField } from "./marks";
import { positionOf, rangeOf } from "./positions";
import { theme } from "./theme";

/** Marks a change that the workspace already has. */
const fromWorkspace = Annotation.define<true>();
const choose = StateEffect.define<DecorationSet>();

const CHOSEN = Decoration.line({ class: "cm-chosen" });

/** The line of the selection. */
const chosenLine = marksField(choose);

/** The cursor, scroll position and undo history of inputs that are not open, and the text that they belong to. */
const parkedPart = () => new WeakMap<Input, { state: EditorState; scroll: StateEffect<unknown> }>();

function follow({ work, link, selection }: Store, key: number, update: ViewUpdate): void {
  const { state, docChanged, selectionSet, transactions } = update;
  if (transactions.some((transaction) => transaction.annotation(fromWorkspace))) return;
  if (docChanged) work.setText(key, state.doc.toString());
  const isMove = selectionSet && transactions.some((transaction) => transaction.isUserEvent("select"));
  const [object] = link.objectsOf(key);
  if (object === undefined || !(isMove || (docChanged && selection.chosen.peek()))) return;
  const start = positionOf(state.doc, state.selection.main.head);
  const earlier = selection.chosen.peek();
  // Typing along one line leaves the selection as it is, and the link refreshes what is known of it.
  if (!isMove && earlier?.byCursor && earlier.object === object && earlier.span?.start.line === start.line) return;
  selection.select({ object, span: { start, end: start }, byCursor: true }, true);
}

/** Left to replace coloured text, Chromium carries the colour over in a style attribute, which the policy forbids. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

function createState(store: Store, key: number, doc: string): EditorState {
  const extensions = [
    // A string in a disassembly may hold a carriage return, which must survive.
    EditorState.lineSeparator.of("\n"),
    EditorView.contentAttributes.of({ "aria-label": "Assembly", tabindex: "0" }),
    EditorView.updateListener.of((update) => follow(store, key, update)),
    placeholder("Type or paste SPIR-V assembly. Ctrl+Space completes."),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
    [lineNumbers(), history(), search({ top: true }), chosenLine, typingOverSelection, assembly(store), theme],
  ];
  return EditorState.create({ doc, extensions });
}

function underlines(store: Store, view: EditorView, objects: number[]): Diagnostic[] {
  return store.part(judgePart).problems.value.rows.flatMap((problem) =>
    problem.mentions.flatMap(({ spot: { object, span }, message: detail }) => {
      if (!span || !objects.includes(object!)) return [];
      const { severity, message } = problem;
      const actions = fixesOf(problem).map((fix) => ({ name: plain(fix.title), apply: () => applyFix(store, fix) }));
      const text = plain(detail ? `${message}\n${detail}` : message);
      return { ...rangeOf(view.state.doc, span), severity, message: text, actions };
    }),
  );
}

/** Keeps the underlines in step with the link. */
function showProblems(store: Store, view: EditorView, key: number): () => void {
  const { work, link } = store;
  return effect(() => {
    const objects = link.objectsOf(key);
    if (link.ownSummary.value?.sources[objects[0]!] !== untracked(() => work.find(key))) return;
    const found = underlines(store, view, objects);
    if (found.length + diagnosticCount(view.state) > 0)
      untracked(() => view.dispatch(setDiagnostics(view.state, found)));
  });
}

/** Marks the selection's line and, if the selection was made elsewhere, scrolls there. */
function showSelection({ link, selection }: Store, view: EditorView, key: number): () => void {
  let [scrolledTo, shownIn]: unknown[] = [];
  return effect(() => {
    const [objects, chosen, side] = [link.objectsOf(key), selection.chosen.value, selection.pane.value];
    const spots = selection.focus.value?.of === chosen ? objects.map((object) => selection.spotIn(object)) : [];
    const span = chosen?.span && objects.includes(chosen.object!) ? chosen.span : spots.find(Boolean)?.span;
    const { doc } = view.state;
    const at = span && rangeOf(doc, span).from;
    const marks = Decoration.set(at === undefined ? [] : CHOSEN.range(doc.lineAt(at).from));
    const dispatch = (spec: TransactionSpec): void => queueMicrotask(() => view.dom.isConnected && view.dispatch(spec));
    if (at !== undefined && chosen && !chosen.byCursor && (scrolledTo !== chosen || shownIn !== side)) {
      [scrolledTo, shownIn] = [chosen, side];
      const margins = { y: "nearest", yMargin: view.dom.clientHeight / 3, x: "start", xMargin: 100 } as const;
      const scroll = EditorView.scrollIntoView(doc.lineAt(at).from, margins);
      dispatch({ effects: [choose.of(marks), scroll], selection: { anchor: at } });
    } else if (!RangeSet.eq([view.state.field(chosenLine)], [marks])) dispatch({ effects: choose.of(marks) });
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
  const store = useStore();
  const parked = usePart(parkedPart);
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(input);
  latest.current = input;

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts its styles, so the content security policy need allow none inline.
    const root = host.current!.attachShadow({ mode: "open" });
    const earlier = parked.get(input);
    const view = new EditorView({
      state: earlier?.state ?? createState(store, input.key, text),
      scrollTo: earlier?.scroll,
      parent: root,
      root,
    });
    editor.current = view;
    if (store.work.wantsKeyboard === input.key) view.focus();
    store.work.wantsKeyboard = undefined;
    const stops = [
      showProblems(store, view, input.key),
      showSelection(store, view, input.key),
      keepCursorInSight(view),
    ];
    return () => {
      stops.forEach((stop) => stop());
      parked.set(latest.current, { state: view.state, scroll: view.scrollSnapshot() });
      view.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const view = editor.current!;
    const shown = view.state.doc.toString();
    if (shown !== text && input === store.work.find(input.key))
      view.dispatch({ changes: difference(shown, text), annotations: fromWorkspace.of(true) });
  }, [text]);

  return <div ref={host} class="editor" />;
}
