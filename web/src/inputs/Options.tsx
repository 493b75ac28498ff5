/** The link options. Their names, values and help all come from the linker's own table. */
import { SlidersHorizontal, X } from "lucide-preact";
import type { JSX } from "preact";
import type { FlagSpec } from "#core";
import { useStore } from "../state/store";
import { AS_TYPED, IconButton, Popover } from "../ui/controls";
import { Paragraph } from "../ui/Prose";
import { useQuery } from "../ui/useAnswer";

export function OptionsMenu(): JSX.Element {
  return (
    <Popover title="Link options" icon={SlidersHorizontal} label={<span class="roomy-only">Options</span>} width={440}>
      <OptionsForm />
    </Popover>
  );
}

/** The options that are set or, with `name`, the values of that one. */
export function ChosenOptions({ name }: { name?: string }): JSX.Element | null {
  const { work } = useStore();
  const prefix = name ? `--${name}=` : "";
  const shown = work.flags.value.filter((flag) => flag.startsWith(prefix));
  const remove = (flag: string): void => work.setFlags(work.flags.value.filter((other) => other !== flag));
  if (shown.length === 0) return null;
  return (
    <ul class="chosen-options" aria-label={name ? undefined : "Chosen options"}>
      {shown.map((flag, index) => (
        <li key={index} class="chosen">
          <code class="clip">{flag.slice(prefix.length)}</code>
          <IconButton icon={X} title={`Remove ${flag.slice(prefix.length)}`} onClick={() => remove(flag)} />
        </li>
      ))}
    </ul>
  );
}

function OptionsForm(): JSX.Element {
  const specs = useQuery((session) => session.flags());
  return (
    <div class="options">
      {specs?.map((spec) => (
        <Option key={spec.name} spec={spec} />
      ))}
    </div>
  );
}

function Option({ spec }: { spec: FlagSpec }): JSX.Element {
  return (
    <div class="option">
      <label>
        {!spec.placeholder && <Field spec={spec} />}
        <code>--{spec.name}</code>
        {spec.placeholder && <Field spec={spec} />}
      </label>
      <Paragraph class="muted" text={spec.help} />
      {spec.repeats && <ChosenOptions name={spec.name} />}
    </div>
  );
}

/** The control that sets one option. `unset` names the choice of none from a list. */
export function Field({ spec, unset = "not set" }: { spec: FlagSpec; unset?: string }): JSX.Element {
  const { work } = useStore();
  const { name, placeholder, choices, repeats } = spec;
  const isReplaced = (flag: string): boolean => !repeats && flag.split("=")[0] === `--${name}`;
  const given = work.flags.value.findLast(isReplaced);
  const others = work.flags.value.filter((flag) => !isReplaced(flag));
  const current = given?.slice(`--${name}=`.length) ?? "";
  const toggle = (): void => work.setFlags(given ? others : [...others, `--${name}`]);
  const set = ({ currentTarget: field }: { currentTarget: HTMLInputElement | HTMLSelectElement }): void => {
    const value = field.value.trim();
    work.setFlags(value ? [...others, `--${name}=${value}`] : others);
    if (repeats) field.value = "";
  };
  if (!placeholder) return <input type="checkbox" checked={!!given} onChange={toggle} />;
  if (choices.length === 0)
    return <input type="text" placeholder={placeholder} defaultValue={current} {...AS_TYPED} onChange={set} />;
  return (
    <select value={current} onChange={set}>
      <option value="">{unset}</option>
      {choices.map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}
