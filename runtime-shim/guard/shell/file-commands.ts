/** Which files the common file commands change. */
import { basename } from "node:path";
import { own } from "../../../core/json.ts";
import { GIT_VALUED, hasOption, isOption, parseArguments, valuesOf } from "./options.ts";
import { type FileEffect, literal, type Word } from "./reading.ts";
import { commandsOfFind } from "./wrappers.ts";

type Effects = (args: Word[], isFolder: (path: string) => boolean) => FileEffect[];

function operands(valued: string, effect: Omit<FileEffect, "path"> = {}, skipped = 0): Effects {
  return (args) =>
    parseArguments(args, valued)
      .operands.slice(skipped)
      .map((path) => ({ path, ...effect }));
}

function optionValues(flags: string, valued = ""): Effects {
  return (args) =>
    valuesOf(parseArguments(args, `${flags} ${valued}`.trim()), flags).flatMap((path) =>
      path.text === "-" ? [] : { path },
    );
}

function under(folder: Word, name: Word): Word {
  return name.text.startsWith("/") ? name : { text: `${folder.text}/${name.text}`, known: folder.known && name.known };
}

/** `cp` and its kin, for which `sources` says what happens to what they take. */
function transfer(valued: string, sources?: Omit<FileEffect, "path">): Effects {
  return (args, isFolder) => {
    const parsed = parseArguments(args, `-t --target-directory ${valued}`.trim());
    const [named] = valuesOf(parsed, "-t --target-directory");
    const from = named || parsed.operands.length < 2 ? parsed.operands : parsed.operands.slice(0, -1);
    const to = named ?? (parsed.operands.length < 2 ? literal(".") : (parsed.operands.at(-1) as Word));
    const intoFolder =
      !hasOption(parsed, "-T --no-target-directory") && (named || to.text.endsWith("/") || isFolder(to.text));
    const arrivals = from.flatMap((source): FileEffect[] => {
      // `cp -r x/. y` copies what is in x, so it is those entries that arrive, not the whole of y.
      if (/(?:^|\/)\.\/?$/.test(source.text)) return [{ path: to }];
      const path = intoFolder ? under(to, { ...source, text: basename(source.text) }) : to;
      return [{ path, tree: isFolder(source.text) }];
    });
    return [...arrivals, ...(sources ? from.map((path) => ({ path, ...sources })) : [])];
  };
}

function inPlace(valued: string, scriptFlags: string): Effects {
  return (args) => {
    const parsed = parseArguments(args, valued);
    if (!hasOption(parsed, "-i --in-place")) return [];
    const given = parsed.operands.filter(({ text }) => text !== "");
    return given.slice(hasOption(parsed, scriptFlags) ? 0 : 1).map((path) => ({ path }));
  };
}

const find: Effects = (args) => {
  const texts = args.map(({ text }) => text);
  const printed = args
    .filter((_word, index) => /^-f(?:print[0f]?|ls)$/.test(texts[index - 1] ?? ""))
    .map((path) => ({ path }));
  const changes = commandsOfFind(args).some(([program, ...rest]) => {
    const effects = fileEffects(basename(program?.text ?? ""), rest, () => false);
    return effects.some(({ path }) => !path.known);
  });
  if (!changes && !texts.includes("-delete")) return printed;
  const firstTest = args.findIndex(
    (word) => (isOption(word) && !/^-[HLP]$/.test(word.text)) || /^[(!]$/.test(word.text),
  );
  const starts = args.slice(0, firstTest).filter((word) => !isOption(word));
  const names =
    texts.includes("!") || texts.includes("-not")
      ? []
      : args.filter((_word, index) => /^-i?name$/.test(texts[index - 1] ?? ""));
  const found = (starts.length > 0 ? starts : [literal(".")]).flatMap((start): FileEffect[] => {
    if (names.length > 0)
      return names.map((name) => ({
        path: under(start, { ...name, text: `**/${name.text}` }),
        tree: true,
        entry: true,
        pattern: true,
      }));
    return texts.includes("-empty") ? [{ path: start }] : [{ path: start, tree: true }];
  });
  return [...printed, ...found];
};

const git: Effects = (args) => {
  const global = parseArguments(args, GIT_VALUED, true);
  const folder = valuesOf(global, "-C").reduce(under, literal("."));
  const [subcommand, ...rest] = global.operands;
  const parsed = parseArguments(rest, "-s --source -b -B -e --exclude --output");
  // Restoring a whole tree to what is committed is everyday work, so only named paths count.
  const named = (paths: Word[], tree: boolean): FileEffect[] =>
    paths.map((path) => ({ path: under(folder, path), tree, entry: true }));
  const afterDashes = rest.slice(rest.findIndex(({ text }) => text === "--") + 1 || rest.length);
  switch (subcommand?.text) {
    case "rm":
      return hasOption(parsed, "--cached -n --dry-run") ? [] : named(parsed.operands, true);
    case "mv":
      return [...named(parsed.operands.slice(0, -1), true), ...named(parsed.operands.slice(-1), false)];
    case "restore":
      return hasOption(parsed, "-S --staged") && !hasOption(parsed, "-W --worktree")
        ? []
        : named(parsed.operands, false);
    case "checkout":
      return named(afterDashes.length > 0 ? afterDashes : parsed.operands.slice(1), false);
    case "clean": {
      // With ignored files goes the journal.
      if (!hasOption(parsed, "-x -X") || hasOption(parsed, "-n --dry-run")) return [];
      const spared =
        valuesOf(parsed, "-e --exclude").some(({ text }) => /^\/?\.rolepack\/?$/.test(text)) &&
        !hasOption(parsed, "-X");
      return named(parsed.operands.length > 0 ? parsed.operands : [literal(".")], !spared);
    }
    default:
      return named(valuesOf(parsed, "--output"), false);
  }
};

const FILE_COMMANDS: Record<string, Effects> = {
  rm: operands("", { tree: true, entry: true }),
  unlink: operands("", { entry: true }),
  rmdir: operands("", { entry: true }),
  shred: operands("-n -s"),
  touch: operands("-d -r -t --date --reference"),
  mkdir: operands("-m --mode"),
  truncate: operands("-s -r --size --reference"),
  tee: operands(""),
  sponge: operands(""),
  gzip: (args, isFolder) => (hasOption(parseArguments(args), "-c -l -t") ? [] : operands("-S")(args, isFolder)),
  chmod: (args) =>
    args.filter(({ text }) => !/^(?:-[\w-]+|[0-7]{3,4}|[ugoa]*[-+=][\w,+=-]*)$/.test(text)).map((path) => ({ path })),
  chown: operands("", {}, 1),
  chgrp: operands("", {}, 1),
  cp: transfer("-S --suffix"),
  install: transfer("-m -o -g -S --mode --owner --group"),
  rsync: (args, isFolder) =>
    transfer("-e --exclude --include")(
      args.filter(({ text }) => text !== "-t"),
      isFolder,
    ),
  mv: transfer("-S --suffix", { tree: true, entry: true }),
  // A link is a second name to write through, perhaps later in the same line.
  ln: transfer("-S --suffix", {}),
  sed: inPlace("-e -f -l --expression --file", "-e -f --expression --file"),
  perl: inPlace("-e -E -I -M", "-e -E"),
  patch: (args) => operands("-i -p -d -o --input")(args, () => false).slice(0, 1),
  dd: (args) =>
    args.flatMap(({ text, known }) => (text.startsWith("of=") ? { path: { text: text.slice(3), known } } : [])),
  sort: optionValues("-o --output", "-k -t -S -T"),
  uniq: operands("-f -s -w", {}, 1),
  curl: optionValues("-o --output", "-H -d -X -u -A -w -F -e -b -m"),
  wget: optionValues("-O --output-document"),
  tar: (args, isFolder) =>
    /^(?:-?[a-z]*x|--extract)/.test(args[0]?.text ?? "") ? optionValues("-C --directory", "-f")(args, isFolder) : [],
  unzip: optionValues("-d"),
  find,
  git,
};

export function fileEffects(program: string, args: Word[], isFolder: (path: string) => boolean): FileEffect[] {
  return own(FILE_COMMANDS, program)?.(args, isFolder) ?? [];
}
