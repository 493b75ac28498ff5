/** Inputs or outputs: a row for each location and a column for each component, then the built-ins. */
import type { JSX } from "preact";
import type { LocationCell, Varying } from "#check";
import { classes } from "../../ui/format";
import { Name, Pick, Section } from "./parts";

interface Placed {
  varying: Varying;
  cell: LocationCell;
  /** Among its variable's locations. */
  part: number;
}

/** One line of the grid. Where variables overlap, a location has several. */
interface Line {
  label: string;
  location: number;
  cells: Placed[];
  overlaps: boolean;
}

function meet(a: LocationCell, b: LocationCell): boolean {
  return a.component < b.component + b.count && b.component < a.component + a.count;
}

function lines(varyings: Varying[]): Line[] {
  const byLabel = new Map<string, Line[]>();
  for (const varying of varyings) {
    const space = varying.qualifiers.includes("patch") ? "patch " : varying.index ? `index ${varying.index}: ` : "";
    varying.cells.forEach((cell, part) => {
      const label = `${space}${cell.location}`;
      const stack = byLabel.get(label) ?? [];
      byLabel.set(label, stack);
      const free = stack.find((line) => !line.cells.some((other) => meet(cell, other.cell)));
      if (free) free.cells.push({ varying, cell, part });
      else stack.push({ label, location: cell.location, cells: [{ varying, cell, part }], overlaps: false });
      if (stack.length > 1) stack.forEach((line) => (line.overlaps = true));
    });
  }
  return [...byLabel.values()].flat();
}

export function declaration({ type, per_vertex }: Varying): string {
  return per_vertex === undefined ? type : `${type} ×${per_vertex || "n"}`;
}

function describe(varying: Varying): string {
  const words = [
    ...varying.qualifiers,
    declaration(varying),
    varying.name,
    varying.block && `in ${varying.block}`,
    !varying.used && "(unused)",
  ];
  return words.filter(Boolean).join(" ");
}

function Cell({ varying, cell, part }: Placed): JSX.Element {
  const style = { gridColumn: `${cell.component + 2} / span ${cell.count}`, "--components": String(cell.count) };
  return (
    <Pick id={varying.id} class={classes("varying", !varying.used && "unused")} style={style} title={describe(varying)}>
      {part === 0 ? <Name id={varying.id} name={varying.name} /> : <code class="clip muted">{varying.name}</code>}
      <span class="cell-type clip">
        {part === 0 ? [declaration(varying), ...varying.qualifiers].join(", ") : `${part + 1} of ${varying.locations}`}
      </span>
    </Pick>
  );
}

export function LocationGrid({ title, varyings }: { title: string; varyings: Varying[] }): JSX.Element {
  const grid = lines(varyings);
  const others = varyings.filter(({ cells }) => cells.length === 0);
  return (
    <Section title={title}>
      {varyings.length === 0 && <p class="muted">None</p>}
      {grid.length > 0 && (
        <div class="location-grid">
          <div class="location-line components" aria-hidden="true">
            {["", "x", "y", "z", "w"].map((letter) => (
              <span key={letter}>{letter}</span>
            ))}
          </div>
          {grid.map(({ label, location, cells, overlaps }, index) => (
            <div
              key={index}
              class={classes(
                "location-line",
                overlaps && "overlaps",
                location > (grid[index - 1]?.location ?? location) + 1 && "after-gap",
              )}
              role="group"
              aria-label={`Location ${label}${overlaps ? ", overlapping" : ""}`}
            >
              <span class="location-number figures">
                {overlaps && "⚠ "}
                {label}
              </span>
              {[2, 3, 4, 5].map((column) => (
                <span key={column} class="free" style={{ gridColumn: column }} />
              ))}
              {cells.map((placed) => (
                <Cell key={placed.cell.component} {...placed} />
              ))}
            </div>
          ))}
        </div>
      )}
      {others.length > 0 && (
        <div class="builtins">
          {others.map((varying, index) => (
            <Pick
              key={index}
              id={varying.id}
              class={classes("builtin", !varying.used && "unused")}
              title={describe(varying)}
            >
              <Name id={varying.id} name={varying.builtin ?? varying.name} />
              <span class="cell-type clip">
                {declaration(varying)}
                {!varying.builtin && ", no location"}
              </span>
            </Pick>
          ))}
        </div>
      )}
    </Section>
  );
}
