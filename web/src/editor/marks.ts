import { StateField, type StateEffectType } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";

/** Decorations that move with the text, until `set` replaces them. */
export function marksField(set: StateEffectType<DecorationSet>): StateField<DecorationSet> {
  return StateField.define({
    create: () => Decoration.none,
    update: (old, { effects, changes }) => effects.find((effect) => effect.is(set))?.value ?? old.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
}
