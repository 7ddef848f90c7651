import type { Word } from "./reading.ts";

export function isOption({ text }: Word): boolean {
  return text.startsWith("-") && text !== "-";
}

/** Whether an argument is this flag: alone, in a cluster, with a value, or shortened as GNU programs allow. */
export function isFlag(text: string, flag: string): boolean {
  if (flag.startsWith("--"))
    return text.startsWith("--") && text.length > 2 && flag.startsWith(text.split("=")[0] as string);
  return /^-[^-]/.test(text) && (/^-\w*/.exec(text)?.[0] ?? "").includes(flag.slice(1), 1);
}

export interface Arguments {
  operands: Word[];
  options: { flag: string; value?: Word }[];
}

/**
 * Sorts arguments into options and operands. `valued` lists, with spaces between, the flags that take a value.
 * With `stopAtOperand`, all that follows the first operand is left as it is, as a wrapper leaves it.
 */
export function parseArguments(args: Word[], valued = "", stopAtOperand = false): Arguments {
  const takesValue = valued.split(" ");
  const parsed: Arguments = { operands: [], options: [] };
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as Word;
    const { text, known } = word;
    if (text === "--" || (stopAtOperand && !isOption(word))) {
      return { ...parsed, operands: parsed.operands.concat(args.slice(text === "--" ? index + 1 : index)) };
    }
    if (!isOption(word)) {
      parsed.operands.push(word);
    } else if (text.startsWith("--")) {
      const [name = "", ...attached] = text.split("=");
      const flag = takesValue.find((each) => each === name) ?? takesValue.find((each) => each.startsWith(name)) ?? name;
      const next = takesValue.includes(flag) && attached.length === 0 ? args[++index] : undefined;
      parsed.options.push({ flag, value: attached.length > 0 ? { text: attached.join("="), known } : next });
    } else {
      for (let at = 1; at < text.length; at++) {
        const flag = `-${text[at]}`;
        const rest = text.slice(at + 1);
        const value = takesValue.includes(flag) ? (rest ? { text: rest, known } : args[++index]) : undefined;
        parsed.options.push({ flag, value });
        if (value) break;
      }
    }
  }
  return parsed;
}

export function hasOption({ options }: Arguments, flags: string): boolean {
  const wanted = flags.split(" ");
  return options.some(({ flag }) => wanted.some((each) => each === flag || (flag.length > 2 && each.startsWith(flag))));
}

export function valuesOf({ options }: Arguments, flags: string): Word[] {
  return options.flatMap(({ flag, value }) => (value && flags.split(" ").includes(flag) ? value : []));
}

export const GIT_VALUED = "-C -c --git-dir --work-tree --namespace --config-env";
