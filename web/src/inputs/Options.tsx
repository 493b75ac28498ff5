/** The link options. Their names, values and help all come from the linker's own table. */
import { SlidersHorizontal, X } from "lucide-preact";
import type { JSX } from "preact";
import type { FlagSpec } from "#core";
import { useStore } from "../state/store";
import { IconButton, Popover } from "../ui/controls";
import { Prose } from "../ui/ProblemCard";
import { useQuery } from "../ui/useAnswer";

export function OptionsMenu(): JSX.Element {
  return (
    <Popover title="Link options" icon={SlidersHorizontal} label={<span class="roomy-only">Options</span>} width={440}>
      {() => <OptionsForm />}
    </Popover>
  );
}

export function ChosenOptions(): JSX.Element | null {
  const { work } = useStore();
  if (work.flags.value.length === 0) return null;
  return (
    <ul class="chosen-options" aria-label="Chosen options">
      {work.flags.value.map((flag, index) => (
        <Chosen key={index} flag={flag} text={flag} />
      ))}
    </ul>
  );
}

function Chosen({ flag, text }: { flag: string; text: string }): JSX.Element {
  const { work } = useStore();
  return (
    <li class="chosen">
      <code class="clip">{text}</code>
      <IconButton
        icon={X}
        title={`Remove ${text}`}
        onClick={() => work.setFlags(work.flags.value.filter((other) => other !== flag))}
      />
    </li>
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
  const { work } = useStore();
  const { name, help, placeholder } = spec;
  const given = work.flags.value.filter((flag) => flag.split("=")[0] === `--${name}`);
  const valueOf = (flag: string): string => flag.slice(`--${name}=`.length);
  const others = work.flags.value.filter((flag) => !given.includes(flag));
  return (
    <div class="option">
      <label>
        {!placeholder && (
          <input
            type="checkbox"
            checked={given.length > 0}
            onChange={() => work.setFlags(given.length > 0 ? others : [...others, `--${name}`])}
          />
        )}
        <code>--{name}</code>
        {placeholder && <ValueField spec={spec} current={valueOf(given[0] ?? "")} others={others} />}
      </label>
      <p class="muted">
        <Prose text={help} />
      </p>
      {spec.repeats && given.length > 0 && (
        <ul class="chosen-options">
          {given.map((flag, index) => (
            <Chosen key={index} flag={flag} text={valueOf(flag)} />
          ))}
        </ul>
      )}
    </div>
  );
}

function ValueField({ spec, current, others }: { spec: FlagSpec; current: string; others: string[] }): JSX.Element {
  const { work } = useStore();
  const { name, placeholder, choices, repeats } = spec;
  const set = ({ currentTarget: field }: { currentTarget: HTMLInputElement | HTMLSelectElement }): void => {
    const value = field.value.trim();
    work.setFlags([...(repeats ? work.flags.value : others), ...(value ? [`--${name}=${value}`] : [])]);
    if (repeats) field.value = "";
  };
  if (choices.length === 0) {
    return (
      <input
        type="text"
        placeholder={placeholder}
        defaultValue={repeats ? "" : current}
        spellcheck={false}
        autocapitalize="off"
        onChange={set}
      />
    );
  }
  return (
    <select value={current} onChange={set}>
      <option value="">not set</option>
      {choices.map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}
