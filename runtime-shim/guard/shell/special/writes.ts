/** Which files a program changes, where the table's roles cannot say it. */
import { basename } from "node:path";
import { own } from "../../../../core/json.ts";
import { type Command, hasOption, valuesOf } from "../command.ts";
import { type FileEffect, literal, type Word } from "../types.ts";
import { effectsOn } from "../writes.ts";
import { outputsOfFind, selectionOfFind } from "./find.ts";
import { keyOf } from "./names.ts";

type IsFolder = (path: string) => boolean;
type Effects = (command: Command, isFolder: IsFolder) => FileEffect[];

function under(folder: Word, name: Word): Word {
  return { text: `${folder.text}/${name.text}`, known: folder.known && name.known };
}

/** What `cp` and its kin take, and where they put it. */
export function endsOfTransfer(command: Command): { sources: Word[]; target: Word } {
  const { operands } = command;
  const [folder] = valuesOf(command, "--target-directory");
  if (folder || operands.length < 2) return { sources: operands, target: folder ?? literal(".") };
  return { sources: operands.slice(0, -1), target: operands.at(-1) as Word };
}

/** `taken` says what happens to the sources. */
function transfer(taken?: Omit<FileEffect, "path">): Effects {
  return (command, isFolder) => {
    const { sources, target } = endsOfTransfer(command);
    const intoFolder =
      !hasOption(command, "--no-target-directory") &&
      (hasOption(command, "--target-directory") || target.text.endsWith("/") || isFolder(target.text));
    const arrivals = sources.map((source): FileEffect => {
      // `cp -r x/. y` copies what is in x, so it is those entries that arrive, not the whole of y.
      if (/(?:^|\/)\.\/?$/.test(source.text)) return { path: target };
      const path = intoFolder ? under(target, { ...source, text: basename(source.text) }) : target;
      return { path, tree: isFolder(source.text), discards: "content" };
    });
    return [...arrivals, ...(taken ? effectsOn(sources, taken) : [])];
  };
}

/** What happens to the files that `find` selects, if it or a command that it runs changes them. */
export function effectsOnFound(args: Word[], removes: boolean): FileEffect[] {
  const onlyEmpty = args.some(({ text }) => text === "-empty");
  return selectionOfFind(args).map((path) => {
    if (path.patterns) return { path, tree: true, entry: true, removes };
    return onlyEmpty ? { path } : { path, tree: true, removes };
  });
}

const gitClean: Effects = (command) => {
  // Removing ignored files would remove the journal too.
  if (!hasOption(command, "-x -X")) return [];
  const spared =
    valuesOf(command, "-e").some(({ text }) => /^\/?\.rolepack\/?$/.test(text)) && !hasOption(command, "-X");
  return effectsOn(command.operands.length > 0 ? command.operands : [literal(".")], { tree: !spared, entry: true });
};

export const SPECIAL_WRITES: Record<string, Effects> = {
  cp: transfer(),
  install: transfer(),
  rsync(command, isFolder) {
    const { target } = endsOfTransfer(command);
    if (/^[^/]*:/.test(target.text)) return [];
    return [
      ...transfer()(command, isFolder),
      ...(hasOption(command, "--delete") ? [{ path: target, removes: true }] : []),
    ];
  },
  // What is moved to the temporary folder is as good as deleted.
  mv(command, isFolder) {
    const isThrownAway = /^\/(?:var\/)?tmp(?:\/|$)/.test(endsOfTransfer(command).target.text);
    return transfer({ tree: true, entry: true, ...(isThrownAway && { discards: "entry" }) })(command, isFolder);
  },
  // A link is a second name to write through, perhaps later in the same line.
  ln: transfer({}),
  chmod: ({ operands }) =>
    effectsOn(operands.filter(({ text }) => !/^(?:[0-7]{3,4}|[ugoa]*[-+=][\w,+=-]*)$/.test(text))),
  dd: ({ operands }) =>
    effectsOn(
      operands.flatMap((word) => (word.text.startsWith("of=") ? { ...word, text: word.text.slice(3) } : [])),
      { discards: "content" },
    ),
  tee: (command) => (hasOption(command, "-a --append") ? [] : effectsOn(command.operands, { discards: "content" })),
  truncate: ({ operands }) => effectsOn(operands, { discards: "content" }),
  tar(command) {
    if (hasOption(command, "-x")) return effectsOn(valuesOf(command, "-C"));
    const archives = hasOption(command, "-c -r -u") ? valuesOf(command, "-f").filter(({ text }) => text !== "-") : [];
    const removed = hasOption(command, "--remove-files") ? command.operands : [];
    return [...effectsOn(archives), ...effectsOn(removed, { tree: true, entry: true, removes: true })];
  },
  ...Object.fromEntries(
    ["gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz"].map((name): [string, Effects] => [
      name,
      (command) => (hasOption(command, "-c -l -t") ? [] : effectsOn(command.operands)),
    ]),
  ),
  find: ({ words }) => {
    const args = words.slice(1);
    return [
      ...effectsOn(outputsOfFind(args)),
      ...(args.some(({ text }) => text === "-delete") ? effectsOnFound(args, true) : []),
    ];
  },
  // Restoring a whole tree to what is committed changes no file by name, so only named paths count.
  "git rm": (command) =>
    hasOption(command, "--cached") ? [] : effectsOn(command.operands, { tree: true, entry: true }),
  "git mv": ({ operands }) => [
    ...effectsOn(operands.slice(0, -1), { tree: true, entry: true }),
    ...effectsOn(operands.slice(-1), { entry: true }),
  ],
  "git restore": (command) => (hasOption(command, "-W") ? effectsOn(command.operands, { entry: true }) : []),
  "git clean": gitClean,
};

export function specialWritesOf(command: Command, isFolder: IsFolder): FileEffect[] {
  return own(SPECIAL_WRITES, keyOf(command))?.(command, isFolder) ?? [];
}
