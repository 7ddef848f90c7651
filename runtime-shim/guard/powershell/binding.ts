/** Binds a cmdlet's arguments to its parameters, which may be named in any case, shortened, or left out. */
import { literal } from "../shell/types.ts";
import type { Value } from "./values.ts";

/** A parameter's name, a value, or both as in `-Force:$false`. */
export interface Argument {
  name?: string;
  values?: Value[];
}

export interface Bound {
  /** The values of each parameter that is given, by its full name. A switch has none. */
  given: Map<string, Value[]>;
  /** The arguments in their order, with each name written out. */
  words: Value[];
}

export interface Parameter {
  /** The first is its name. */
  spellings: string[];
  takesValue: boolean;
  position?: number;
}

export const COMMON_PARAMETERS = `Verbose|vb Debug|db ErrorAction|ea= WarningAction|wa= InformationAction|infa=
  ProgressAction|proga= ErrorVariable|ev= WarningVariable|wv= InformationVariable|iv= OutVariable|ov= OutBuffer|ob=
  PipelineVariable|pv=`;
/** These hold what is written or sent, which must stay out of messages and the journal. */
const CONTENT = /^(?:Value|InputObject|Body|Token)$/;

/** In the list, `Path|LP=0` is a parameter with an alias, a value and a position. */
export function parametersIn(list: string): Parameter[] {
  return (list.match(/\S+/g) ?? []).map((item) => {
    const [spellings = "", position] = item.split("=");
    return {
      spellings: spellings.split("|"),
      takesValue: position !== undefined,
      position: position ? Number(position) : undefined,
    };
  });
}

/** A cmdlet's own parameter wins over a common one that starts alike. */
function parameterNamed(own: Parameter[], written: string): Parameter | undefined {
  const name = written.toLowerCase();
  const common = parametersIn(COMMON_PARAMETERS);
  const exact = [...own, ...common].find(({ spellings }) => spellings.some((each) => each.toLowerCase() === name));
  const startsSo = ({ spellings }: Parameter): boolean => spellings.some((each) => each.toLowerCase().startsWith(name));
  const candidates = own.some(startsSo) ? own.filter(startsSo) : common.filter(startsSo);
  return exact ?? (candidates.length === 1 ? candidates[0] : undefined);
}

/** Returns what is wrong with the arguments, if they do not fit. */
export function bind(list: string, args: Argument[]): Bound | string {
  const own = parametersIn(list);
  const given = new Map<string, Value[]>();
  const ordered: { name?: string; values: Value[]; isNamed: boolean }[] = [];
  for (let index = 0; index < args.length; index++) {
    const { name: written, values: attached } = args[index] as Argument;
    if (written === undefined) {
      ordered.push({ values: attached ?? [], isNamed: false });
      continue;
    }
    const parameter = parameterNamed(own, written);
    if (!parameter) return `has no single parameter that is known as \`-${written}\``;
    const name = parameter.spellings[0] as string;
    const next = parameter.takesValue && !attached ? args[++index] : { values: attached };
    if (!next || "name" in next) return `needs a value for \`-${name}\``;
    const [first] = next.values ?? [];
    // A switch that may be off is taken to be on, unless that would hide what the cmdlet does.
    const isSetTo = (text: string): boolean => first?.known === true && first.text === text;
    if (!parameter.takesValue && attached && (name === "WhatIf" ? !isSetTo("True") : isSetTo("False"))) continue;
    const values = parameter.takesValue ? (next.values ?? []) : [];
    given.set(name, values);
    ordered.push({ name, values, isNamed: true });
  }
  const isFilled = (name = ""): boolean =>
    given.has(name) || (/^(?:File)?Path$/.test(name) && given.has("LiteralPath"));
  const open = own
    .filter(({ position, spellings }) => position !== undefined && !isFilled(spellings[0]))
    .sort((a, b) => (a.position as number) - (b.position as number));
  for (const argument of ordered.filter(({ isNamed }) => !isNamed)) {
    argument.name = open.shift()?.spellings[0];
    if (!argument.name) return "is given too many arguments; a list needs commas";
    given.set(argument.name, argument.values);
  }
  const words = ordered.flatMap(({ name = "", values, isNamed }) => [
    ...(isNamed ? [literal(`-${name}`)] : []),
    ...(CONTENT.test(name) ? [literal("…")] : values),
  ]);
  return { given, words };
}
