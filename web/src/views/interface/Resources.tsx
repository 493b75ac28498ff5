/** Descriptors, push constants, and the other things that an entry point uses. */
import type { ComponentChildren, JSX } from "preact";
import type { Descriptor, EntryView, Variable } from "#check";
import { classes } from "../../ui/format";
import { Chips } from "../../ui/Prose";
import { BlockPicture } from "./BlockPicture";
import { Name, Pick, Section } from "./parts";

interface ItemProps {
  of: { id: number; name: string; type: string; used?: boolean };
  /** Where it is bound, in a word or a number. */
  slot: string;
  chips: (string | false | undefined)[];
  children?: ComponentChildren;
}

function Item({ of: { id, name, type, used = true }, slot, chips, children }: ItemProps): JSX.Element {
  return (
    <li class="resource">
      <Pick id={id} class={classes("resource-line", !used && "unused")}>
        <span class="slot figures">{slot}</span>
        <Name id={id} name={name} />
        <span class="cell-type clip">{type}</span>
        <Chips words={[...chips, !used && "unused"]} />
      </Pick>
      {children}
    </li>
  );
}

function List({ title, children }: { title: string; children: JSX.Element[] }): JSX.Element | null {
  if (children.length === 0) return null;
  return (
    <Section title={title}>
      <ul class="resources">{children}</ul>
    </Section>
  );
}

function kind({ kind: name, count }: Descriptor): string {
  return name.replaceAll("_", " ") + (count === 1 ? "" : ` × ${count || "any"}`);
}

export function Resources({ view: { entry, blocks } }: { view: EntryView }): JSX.Element {
  const undrawn = new Map(blocks.map((view) => [view.block.id, view]));
  const picture = ({ id, block = 0 }: Descriptor | Variable): JSX.Element | undefined => {
    const view = undrawn.get(block);
    undrawn.delete(block);
    return view && <BlockPicture view={view} variable={id} />;
  };
  const variable = (of: Variable): JSX.Element => (
    <Item
      key={of.id}
      of={of}
      slot={of.location === undefined ? "" : `location ${of.location}`}
      chips={[of.storage_class]}
    >
      {picture(of)}
    </Item>
  );
  return (
    <>
      <List title="Arguments">
        {entry.arguments.map((of, index) => (
          <Item key={of.id} of={of} slot={String(index)} chips={of.attributes} />
        ))}
      </List>
      {[...Map.groupBy(entry.descriptors, ({ set }) => set)].map(([set, descriptors]) => (
        <List key={set} title={set === undefined ? "Descriptors with no set" : `Descriptor set ${set}`}>
          {descriptors.map((of) => (
            <Item key={of.id} of={of} slot={`binding ${of.binding ?? "?"}`} chips={[kind(of), ...of.qualifiers]}>
              {picture(of)}
            </Item>
          ))}
        </List>
      ))}
      <List title="Push constants">{entry.push_constants.map(variable)}</List>
      <List title="Payloads">{entry.payloads.map(variable)}</List>
      <List title="Specialization constants">
        {entry.specialization_constants.map((of) => (
          <Item key={of.id} of={of} slot={`SpecId ${of.spec_id}`} chips={[`default ${of.default}`]} />
        ))}
      </List>
      <List title="Other variables">{entry.globals.map(variable)}</List>
    </>
  );
}
