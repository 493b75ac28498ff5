/** Rust counts lines and characters; CodeMirror counts UTF-16 units from the start. */
import type { Text } from "@codemirror/state";
import type { Position, Span } from "#core";

function offsetOf(doc: Text, { line, column }: Position): number {
  if (line > doc.lines) return doc.length;
  const { from, text } = doc.line(line);
  let units = 0;
  for (let letter = 1; letter < column && units < text.length; letter++)
    units += text.codePointAt(units)! > 0xffff ? 2 : 1;
  return from + units;
}

export function rangeOf(doc: Text, { start, end }: Span): { from: number; to: number } {
  return { from: offsetOf(doc, start), to: offsetOf(doc, end) };
}

export function positionOf(doc: Text, offset: number): Position {
  const { number, from, text } = doc.lineAt(offset);
  return { line: number, column: Array.from(text.slice(0, offset - from)).length + 1 };
}
