/** Which files a command changes. Paths are relative to the folder that the command works in. */
import { basename } from "node:path";
import { own } from "../../../core/json.ts";
import { type Command, hasOption, isDryRun, valuesOf } from "./command.ts";
import { outputsOfFind, selectionOfFind } from "./find.ts";
import { isRecursive, operandsWithRole, wordsWithRole } from "./operands.ts";
import { type FileEffect, literal, type Word } from "./types.ts";

type IsFolder = (path: string) => boolean;
type Effects = (command: Command, isFolder: IsFolder) => FileEffect[];

function each(paths: Word[], { tree, entry, removes, discards }: Omit<FileEffect, "path"> = {}): FileEffect[] {
  return paths.map((path) => ({ path, tree, entry, removes, discards }));
}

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
    return [...arrivals, ...(taken ? each(sources, taken) : [])];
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
  return each(command.operands.length > 0 ? command.operands : [literal(".")], { tree: !spared, entry: true });
};

/** What the table's roles cannot say, by program and subcommand. */
const SPECIAL: Record<string, Effects> = {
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
  chmod: ({ operands }) => each(operands.filter(({ text }) => !/^(?:[0-7]{3,4}|[ugoa]*[-+=][\w,+=-]*)$/.test(text))),
  dd: ({ operands }) =>
    each(
      operands.flatMap((word) => (word.text.startsWith("of=") ? { ...word, text: word.text.slice(3) } : [])),
      { discards: "content" },
    ),
  tee: (command) => (hasOption(command, "-a --append") ? [] : each(command.operands, { discards: "content" })),
  truncate: ({ operands }) => each(operands, { discards: "content" }),
  tar(command) {
    if (hasOption(command, "-x")) return each(valuesOf(command, "-C"));
    const archives = hasOption(command, "-c -r -u") ? valuesOf(command, "-f").filter(({ text }) => text !== "-") : [];
    const removed = hasOption(command, "--remove-files") ? command.operands : [];
    return [...each(archives), ...each(removed, { tree: true, entry: true, removes: true })];
  },
  ...Object.fromEntries(
    ["gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz"].map((name): [string, Effects] => [
      name,
      (command) => (hasOption(command, "-c -l -t") ? [] : each(command.operands)),
    ]),
  ),
  find: ({ words }) => {
    const args = words.slice(1);
    return [
      ...each(outputsOfFind(args)),
      ...(args.some(({ text }) => text === "-delete") ? effectsOnFound(args, true) : []),
    ];
  },
  // Restoring a whole tree to what is committed changes no file by name, so only named paths count.
  "git rm": (command) => (hasOption(command, "--cached") ? [] : each(command.operands, { tree: true, entry: true })),
  "git mv": ({ operands }) => [
    ...each(operands.slice(0, -1), { tree: true, entry: true }),
    ...each(operands.slice(-1), { entry: true }),
  ],
  "git restore": (command) => (hasOption(command, "-W") ? each(command.operands, { entry: true }) : []),
  "git clean": gitClean,
};

export function writesOf(command: Command, isFolder: IsFolder): FileEffect[] {
  const { name, verbs, entry } = command;
  if (isDryRun(command)) return [];
  const rewritten = hasOption(command, entry.inPlace) ? operandsWithRole(command, "read") : [];
  return [
    ...each(wordsWithRole(command, "write")),
    // The first operand of yq is its expression, unless it is the only one.
    ...each(["yq", "xq", "tomlq", "jaq"].includes(name) ? rewritten.slice(-1) : rewritten),
    ...each(operandsWithRole(command, "remove"), {
      tree: name !== "rmdir" && name !== "unlink",
      entry: true,
      removes: isRecursive(command),
      ...(name !== "rmdir" && { discards: "entry" }),
    }),
    ...(own(SPECIAL, [name, ...verbs].join(" "))?.(command, isFolder) ?? []),
  ];
}
