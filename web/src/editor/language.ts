/** Highlighting, completion, hover and definitions, each a question to the assembler in the worker. */
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { StateEffect, type Extension, type Text } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  hoverTooltip,
  keymap,
  ViewPlugin,
  type DecorationSet,
  type PluginValue,
  type Tooltip,
} from "@codemirror/view";
import type { Query } from "../engine/link";
import type { Store } from "../state/store";
import { plain } from "../ui/Prose";
import { marksField } from "./marks";
import { positionOf, rangeOf } from "./positions";

/** First gives the worker the text, unless it has it. */
function ask<T>({ link, notices }: Store, doc: Text, query: Query<T>): Promise<T | undefined> {
  if (link.worker.given !== doc) link.ask((session) => session.set_document(doc.toString())).catch(notices.report);
  link.worker.given = doc;
  return link.ask(query).catch(notices.report);
}

/** The link and the views of the same key press go first. */
const AFTER_EDIT_MS = 80;

const setColours = StateEffect.define<DecorationSet>();

/** Until the worker answers, the last colours move with the text. */
const colours = marksField(setColours);

function keepColoured(store: Store, view: EditorView): PluginValue {
  let isAsking = false;
  const refresh = async (delay = 0): Promise<void> => {
    if (isAsking) return;
    isAsking = true;
    await new Promise((resume) => setTimeout(resume, delay));
    const { doc } = view.state;
    const { from, to } = view.viewport;
    const found = await ask(store, doc, (session) =>
      session.highlights(doc.lineAt(from).number, doc.lineAt(to).number),
    );
    isAsking = false;
    if (doc !== view.state.doc || from !== view.viewport.from || to !== view.viewport.to) return refresh();
    const marks = found?.flatMap(({ span, kind }) => {
      const range = rangeOf(doc, span);
      return range.from < range.to ? Decoration.mark({ class: `token-${kind}` }).range(range.from, range.to) : [];
    });
    if (marks) view.dispatch({ effects: setColours.of(Decoration.set(marks, true)) });
  };
  void refresh();
  return {
    update: ({ docChanged, viewportChanged }) =>
      void ((docChanged || viewportChanged) && refresh(docChanged ? AFTER_EDIT_MS : 0)),
  };
}

async function complete(
  store: Store,
  { state: { doc }, pos, explicit }: CompletionContext,
): Promise<CompletionResult | null> {
  if (!explicit && !/[\w%|]/.test(doc.sliceString(pos - 1, pos))) return null;
  const found = await ask(store, doc, (session) => session.completions(positionOf(doc, pos)));
  if (!found) return null;
  const { from, to } = rangeOf(doc, found.span);
  // Enter after a finished word should start a line, not choose a longer word.
  if (!explicit && found.choices.some(({ label }) => label === doc.sliceString(from, to))) return null;
  const options = found.choices.map(({ label, detail }) => ({ label, detail, boost: -Math.min(label.length, 99) }));
  return { from, to, options };
}

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  fields: Partial<HTMLElementTagNameMap[Tag]>,
): HTMLElement {
  return Object.assign(document.createElement(tag), fields);
}

async function explain(store: Store, { state: { doc } }: EditorView, pos: number): Promise<Tooltip | null> {
  const found = await ask(store, doc, (session) => session.hover(positionOf(doc, pos)));
  if (!found) return null;
  const dom = element("div", { className: "cm-explanation" });
  if (found.title) dom.append(element("code", { textContent: found.title }));
  dom.append(...found.notes.map((note) => element("div", { textContent: plain(note) })));
  if (found.link)
    dom.append(element("a", { href: found.link, target: "_blank", rel: "noreferrer", textContent: "Specification" }));
  const { from, to } = rangeOf(doc, found.span);
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
}

function goToDefinition(store: Store, view: EditorView, pos = view.state.selection.main.head): true {
  const { doc } = view.state;
  void ask(store, doc, (session) => session.definition(positionOf(doc, pos))).then((span) => {
    if (!span || doc !== view.state.doc) return;
    const { from, to } = rangeOf(doc, span);
    view.dispatch({ selection: { anchor: to, head: from }, scrollIntoView: true, userEvent: "select" });
    view.focus();
  });
  return true;
}

export const assembly = (store: Store): Extension => [
  colours,
  ViewPlugin.define((view) => keepColoured(store, view)),
  autocompletion({
    override: [(context) => complete(store, context)],
    icons: false,
    activateOnTypingDelay: 30,
    interactionDelay: 0,
  }),
  hoverTooltip((view, pos) => explain(store, view, pos), { hideOnChange: true }),
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    { key: "F12", run: (view) => goToDefinition(store, view) },
  ]),
  EditorView.domEventHandlers({
    mousedown: (event, view) =>
      (event.ctrlKey || event.metaKey) && goToDefinition(store, view, view.posAtCoords(event, false)),
  }),
];
