const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function count(number: number): string {
  return WHOLE.format(number);
}

/** For where a long number has no room. */
export function roughly(number: number): string {
  return (number < 10_000 ? WHOLE : COMPACT).format(number);
}

export function plural(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function size(bytes: number): string {
  if (bytes < 10_000) return `${count(bytes)} B`;
  return bytes < 999_500 ? `${THREE_DIGITS.format(bytes / 1e3)} kB` : `${THREE_DIGITS.format(bytes / 1e6)} MB`;
}

/** A browser's clock ticks in tenths of a millisecond at best. */
export function duration(millis: number): string {
  if (millis < 0.05) return "< 0.1 ms";
  return millis < 999.5 ? `${millis.toFixed(millis < 10 ? 1 : 0)} ms` : `${THREE_DIGITS.format(millis / 1e3)} s`;
}

export function sum<T>(items: T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** The class names that are not false. */
export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
