import "./learn.css";
import { GraduationCap, LibraryBig } from "lucide-preact";
import { Fragment, type JSX } from "preact";
import { useStore } from "../state/store";
import { Popover } from "../ui/controls";
import { useAnswer } from "../ui/useAnswer";
import { addressOf, entriesOf, type Shelf } from "./shelves";

export default function ShelfMenus(): JSX.Element {
  return (
    <>
      <Popover title="Examples" icon={LibraryBig} width={380}>
        <Entries shelf="example" />
      </Popover>
      <Popover title="Lessons" icon={GraduationCap} width={380}>
        <Entries shelf="lesson" />
      </Popover>
    </>
  );
}

function Entries({ shelf }: { shelf: Shelf }): JSX.Element {
  const store = useStore();
  const entries = useAnswer(() => entriesOf(store, shelf), [shelf]) ?? [];
  return (
    <>
      {entries.map(({ name, title, summary, group }, index) => (
        <Fragment key={name}>
          {group !== entries[index - 1]?.group && <h2 class="heading shelf-group">{group}</h2>}
          <a class="menu-item shelf-entry" href={addressOf(shelf, name)} data-closes>
            {shelf === "lesson" && `${index + 1}. `}
            {title}
            <small>{summary}</small>
          </a>
        </Fragment>
      ))}
    </>
  );
}
