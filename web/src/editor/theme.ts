import { EditorView } from "@codemirror/view";

const COLOURED = ["opcode", "result", "enumerant", "number", "string", "comment", "invalid"];
const wavy = (colour: string): Record<string, string> => ({
  backgroundImage: "none",
  textDecoration: `underline wavy var(${colour})`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});
const control = {
  border: "1px solid var(--line-strong)",
  borderRadius: "var(--radius)",
  background: "var(--raised)",
  color: "var(--text)",
  fontSize: "12px",
};

/** The editor stands in a shadow root, which the page's tokens reach but its classes do not. */
export const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12px/20px var(--mono)", fontVariantLigatures: "none", scrollbarWidth: "thin" },
  ".cm-content": { padding: "6px 0", caretColor: "var(--text)" },
  ".cm-gutters": { border: "0", background: "var(--surface)", color: "var(--muted)", fontSize: "11px" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "38px", padding: "0 8px" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-chosen": { background: "var(--selected)" },
  ".cm-searchMatch": { background: "var(--echo)" },
  ".cm-searchMatch-selected": { outline: "1px solid var(--warn)" },
  ".cm-lintRange-error": wavy("--bad"),
  ".cm-lintRange-warning": wavy("--warn"),
  ".cm-tooltip": { ...control, boxShadow: "var(--shadow)", overflow: "hidden" },
  ".cm-tooltip-section:not(:first-child)": { borderColor: "var(--line)" },
  ".cm-explanation, .cm-diagnostic": { maxWidth: "min(520px, 80vw)", padding: "6px 10px", overflowWrap: "anywhere" },
  ".cm-explanation code": { font: "600 12px/1.6 var(--mono)" },
  ".cm-explanation a": { display: "block", width: "fit-content", color: "var(--accent)" },
  ".cm-diagnosticAction": {
    ...control,
    display: "block",
    margin: "6px 0 2px",
    padding: "3px 8px",
    color: "var(--accent)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    maxWidth: "min(460px, 90vw)",
    maxHeight: "200px",
    font: "12px/20px var(--mono)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "0 8px", lineHeight: "22px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--selected)", color: "var(--text)" },
  ".cm-completionMatchedText": { color: "var(--accent)", fontWeight: "700", textDecoration: "none" },
  ".cm-completionDetail": { marginLeft: "12px", color: "var(--muted)", fontStyle: "normal" },
  ".cm-panels": { background: "var(--chrome)", color: "var(--text)" },
  ".cm-panels-top": { borderColor: "var(--line)" },
  ".cm-panel.cm-search [name=close]": { color: "var(--text)" },
  ".cm-textfield, .cm-button": control,
  ...Object.fromEntries(COLOURED.map((kind) => [`.token-${kind}`, { color: `var(--token-${kind})` }])),
});
