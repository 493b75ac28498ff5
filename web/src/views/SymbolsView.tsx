import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Spot, SymbolRow } from "#core";
import { summary, useQuery } from "../engine/client";
import { select, spotIn } from "../state/selection";
import { activeInput } from "../state/workspace";
import { Badge, ObjectName } from "../ui/Badge";
import { Filter } from "../ui/controls";
import { classes, count } from "../ui/format";
import Graph from "../ui/Graph";
import { RowList } from "../ui/RowList";

export default function SymbolsView(): JSX.Element {
  const [search, setSearch] = useState("");
  const active = Math.max(
    0,
    summary.value!.sources.findIndex(({ key }) => key === activeInput.value?.key),
  );
  const graph = useQuery((session) => session.symbol_graph(active), [active]);
  const isSelected = ({ object, id }: Spot): boolean => spotIn(object)?.id === id;
  return (
    <div class="symbols column">
      <figure class="symbol-graph">
        <figcaption class="muted">
          An arrow goes from an object to one that defines what it imports.
          {!!graph?.omitted &&
            ` Drawn: the open input and its first neighbours, without ${count(graph.omitted)} other objects.`}
        </figcaption>
        {graph && <Graph graph={graph} label="Objects and their imports" />}
      </figure>
      <div class="toolbar">
        <Filter label="Filter symbols" placeholder="Symbol or file name" onInput={setSearch} />
      </div>
      <div class="table-head heading" aria-hidden>
        <span>Symbol</span>
        <span>State</span>
        <span>Defined in</span>
        <span>Imported by</span>
      </div>
      <RowList
        key={search}
        label="Symbols"
        class="table"
        rowHeight={28}
        fetch={(session, start, length) => session.symbols(search, start, length)}
        keys={[]}
        isSelected={({ definers, importers }) => [...definers.rows, ...importers.rows].some(isSelected)}
        onPick={({ definers, importers }, passing) => select(definers.rows[0] ?? importers.rows[0], passing)}
        empty={search ? "No symbol matches." : "These objects export and import nothing."}
      >
        {(row) => <Cells row={row} />}
      </RowList>
    </div>
  );
}

function Cells({
  row: { name, demangled, signature, state, is_fault, definers, importers, users },
}: {
  row: SymbolRow;
}): JSX.Element {
  return (
    <>
      <span class="cell" title={`${name}\n${signature}`}>
        <code class="clip symbol-name">{demangled ?? name}</code>
        <code class="clip muted wide-only">{signature}</code>
      </span>
      <span class="cell">
        <span class={classes("chip", is_fault && "bad")}>{state}</span>
      </span>
      <Holders holders={definers} />
      <Holders holders={importers} users={users} />
    </>
  );
}

function Holders({
  holders: { rows, total },
  users,
}: {
  holders: SymbolRow["definers"];
  users?: string[];
}): JSX.Element {
  const Face = total === 1 ? ObjectName : Badge;
  const pick = (event: Event, target: Spot): void => {
    event.stopPropagation();
    select(target);
  };
  return (
    <span class="cell">
      {rows.map((target, index) => (
        <span key={index} class="member id" onClick={(event) => pick(event, target)}>
          <Face object={target.object} />
        </span>
      ))}
      {total > rows.length && <span class="muted">+{count(total - rows.length)}</span>}
      {users && (
        <code class="clip muted wide-only" title={users.join("\n")}>
          {users.join(" ")}
        </code>
      )}
    </span>
  );
}
