import "./learn.css";
import { GraduationCap, LibraryBig, type LucideIcon } from "lucide-preact";
import { Fragment, type JSX } from "preact";
import { Popover } from "../ui/controls";
import { addressOf, entriesOf, type Shelf } from "./shelves";
import { useFetched } from "./useFetched";

const MENUS: [Shelf, string, LucideIcon][] = [
  ["example", "Examples", LibraryBig],
  ["lesson", "Lessons", GraduationCap],
];

export default function ShelfMenus(): JSX.Element {
  return (
    <>
      {MENUS.map(([shelf, title, Icon]) => {
        const face = (
          <>
            <Icon />
            <span class="wide-only">{title}</span>
          </>
        );
        return (
          <Popover key={shelf} title={title} face={face} width={380}>
            {(close) => <Entries shelf={shelf} close={close} />}
          </Popover>
        );
      })}
    </>
  );
}

function Entries({ shelf, close }: { shelf: Shelf; close: () => void }): JSX.Element {
  const entries = useFetched(() => entriesOf(shelf), shelf) ?? [];
  return (
    <>
      {entries.map(({ name, title, summary, group }, index) => (
        <Fragment key={name}>
          {group !== entries[index - 1]?.group && <h2 class="heading shelf-group">{group}</h2>}
          <a class="menu-item shelf-entry" href={addressOf(shelf, name)} onClick={close}>
            {shelf === "lesson" && `${index + 1}. `}
            {title}
            <small>{summary}</small>
          </a>
        </Fragment>
      ))}
    </>
  );
}
