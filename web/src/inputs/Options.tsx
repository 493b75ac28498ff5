/** The link options. Their names, values and help all come from the linker's own table. */
import { SlidersHorizontal, X } from "lucide-preact";
import type { JSX } from "preact";
import type { FlagSpec } from "#core";
import { useQuery } from "../engine/client";
import { flags, setFlags } from "../state/workspace";
import { IconButton, Popover } from "../ui/controls";
import { Prose } from "../ui/ProblemCard";

export function OptionsMenu(): JSX.Element {
  const face = (
    <>
      <SlidersHorizontal />
      <span class="roomy-only">Options</span>
    </>
  );
  return (
    <Popover title="Link options" face={face} width={440}>
      {() => <OptionsForm />}
    </Popover>
  );
}

export function ChosenOptions(): JSX.Element | null {
  if (flags.value.length === 0) return null;
  return (
    <ul class="chosen-options" aria-label="Chosen options">
      {flags.value.map((flag, index) => (
        <Chosen key={index} flag={flag} text={flag} />
      ))}
    </ul>
  );
}

function Chosen({ flag, text }: { flag: string; text: string }): JSX.Element {
  return (
    <li class="chosen">
      <code class="clip">{text}</code>
      <IconButton
        icon={X}
        title={`Remove ${text}`}
        onClick={() => setFlags(flags.value.filter((other) => other !== flag))}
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
  const { name, help, placeholder } = spec;
  const given = flags.value.filter((flag) => flag.split("=")[0] === `--${name}`);
  const valueOf = (flag: string): string => flag.slice(`--${name}=`.length);
  const others = flags.value.filter((flag) => !given.includes(flag));
  return (
    <div class="option">
      <label>
        {!placeholder && (
          <input
            type="checkbox"
            checked={given.length > 0}
            onChange={() => setFlags(given.length > 0 ? others : [...others, `--${name}`])}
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
  const { name, placeholder, choices, repeats } = spec;
  const set = ({ currentTarget: field }: { currentTarget: HTMLInputElement | HTMLSelectElement }): void => {
    const value = field.value.trim();
    setFlags([...(repeats ? flags.value : others), ...(value ? [`--${name}=${value}`] : [])]);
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
