/** The conditions under which a program only reads, where the table's keys cannot say them. */
import { own } from "../../../../core/json.ts";
import { type Command, endsWithOperands, hasOption, valuesOf } from "../command.ts";
import { awkOnlyPrints, perlOnlyPrints, sedOnlyPrints, sqlOnlyQueries } from "../scripts.lazy.ts";
import type { Word } from "../types.ts";
import { isLocalName } from "../variables.ts";
import { keyOf } from "./names.ts";

type Check = (command: Command, args: Word[]) => boolean;

const CLOUD_QUERY = /^(?:list|ls|describe|show|get|info|status|wait)(?:-|$)/;

function allAre(args: Word[], pattern: RegExp): boolean {
  return args.every(({ known, text }) => known && pattern.test(text));
}

function scriptsOf(command: Command): Word[] {
  const given = valuesOf(command, "-e");
  return given.length > 0 ? given : command.operands.slice(0, 1);
}

function onlyGets(command: Command): boolean {
  return allAre(valuesOf(command, "-X"), /^(?:GET|HEAD)$/i);
}

const listsRefs: Check = (command) => command.operands.length === 0 || hasOption(command, "-l");
/** `-v` makes the shell evaluate a name, subscripts and all. */
const test: Check = (_command, args) =>
  args.every(({ known, isName, text }) => (known || isName) && text !== "-v" && text !== "-R") ||
  (args.length <= 3 && /^-[a-uw-z]$/.test(args[0]?.text ?? "") && args[1]?.isSingle === true) ||
  (args.length <= 4 &&
    allAre(args.slice(1, 2), /^(?:!?=+|-(?:eq|ne|[lg][te]))$/) &&
    args.every(({ known, isSingle }) => known || isSingle));
const api: Check = (command) =>
  onlyGets(command) && !hasOption(command, "--input") && (hasOption(command, "-X") || !hasOption(command, "-f -F"));
/** The action is the last word before the first flag, or is followed there by one name. */
const cloud: Check = ({ name, operands }, args) => {
  const path = operands.filter(({ mayBeValue }) => !mayBeValue).map(({ text }) => text);
  const action = name === "aws" ? path.slice(1, 2) : path.slice(-2);
  const changes = /^(?:create|delete|update|set|run|deploy|start|stop|ssh|add|remove|rm|get-credentials|get-object)$/;
  return (
    args.every(({ known }) => known) &&
    action.some((word) => CLOUD_QUERY.test(word)) &&
    !path.slice(name === "aws" ? 1 : -3).some((word) => changes.test(word)) &&
    (name !== "aws" || path.length === 2 || action[0] === "ls" || path[0] === "configure")
  );
};

export const SPECIAL_CHECKS: Record<string, Check> = {
  sed: (command) => scriptsOf(command).every(({ known, text }) => known && sedOnlyPrints(text)),
  awk: (command) => scriptsOf(command).every(({ known, text }) => known && awkOnlyPrints(text)),
  sqlite3: ({ operands: [, ...sql] }) =>
    sql.length > 0 && sql.every(({ known, text }) => known && sqlOnlyQueries(text)),
  perl: (command) =>
    valuesOf(command, "-e").every(({ known, text }) => known && perlOnlyPrints(text)) &&
    allAre(command.operands, /^[\w./-]+$/),
  // The first word is a cluster of flags, with a dash or without.
  ...Object.fromEntries(
    ["jar", "ar"].map((name): [string, Check] => [
      name,
      (_command, args) => args.length > 0 && allAre(args.slice(0, 1), /^-?t[vf]*$/),
    ]),
  ),
  sysctl: ({ operands }) => allAre(operands, /^[\w.]+$/),
  dd: (_command, args) => allAre(args, /^\w+=/),
  export: ({ operands }) => operands.every(({ text }) => /^\w+=/.test(text)),
  test,
  "[": test,
  read: (_command, args) => args.every(({ known, text }) => known && (text === "-r" || isLocalName(text))),
  set: (_command, args) => allAre(args, /^(?:[-+][euxo]+|pipefail)$/),
  printf: (_command, [format]) =>
    format?.known === true && !format.text.startsWith("-") && !/%[^a-z%]*n/i.test(format.text.replace(/\\n/g, "x")),
  date: (command, args) =>
    args.every((word) => word.known || word.isName) &&
    allAre(command.operands, /^\+/) &&
    args.every(
      ({ text }) =>
        !text.startsWith("-") || /^(?:-[uR]+$|-u?I\w*$|-[dr]|--(?:utc|iso-8601|rfc-\w+|date|reference)\b)/.test(text),
    ),
  curl: (command) => onlyGets(command) && valuesOf(command, "-w").every(({ text }) => !text.includes("%output")),
  "git branch": listsRefs,
  "git tag": listsRefs,
  "git reflog": ({ operands }) =>
    operands.every(({ known, text }) => known && !/^(?:expire|delete|drop|write)$/.test(text)),
  // Whatever follows the key is a value, even if it looks like a flag.
  "git config": (command, args) =>
    endsWithOperands(command, args) &&
    (hasOption(command, "-l --get --get-all --get-regexp --get-urlmatch") ||
      (command.operands.length === 1 && allAre(command.operands, /^\w+\.\S+$/))),
  "gh api": api,
  "glab api": api,
  ...Object.fromEntries(["aws", "gcloud", "az", "doctl", "hcloud", "eksctl"].map((name) => [name, cloud])),
};

export function passesSpecialCheck(command: Command, args: Word[]): boolean {
  return own(SPECIAL_CHECKS, keyOf(command))?.(command, args) ?? true;
}
