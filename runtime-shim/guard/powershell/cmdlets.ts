/** The cmdlets that touch files, the network or other programs, each as the POSIX command that does the same. */
import { dirname, resolve } from "node:path";
import { literal, UNKNOWN } from "../shell/types.ts";
import { asPath, childrenOf, filesOf, guess, SOMETHING, type Value } from "./values.ts";

export interface Call {
  given: Map<string, Value[]>;
  /** What the previous command of the pipeline hands on, if there is one. */
  input?: Value[];
  cwds: string[];
}

type Line = (string | Value)[];

export interface Cmdlet {
  /** As `parametersIn` reads them. */
  parameters: string;
  /** The commands that do the same. With none, it changes nothing and shows no file. */
  sameAs?(call: Call): Line[];
  output?(call: Call): Value[];
}

const PATHS = "Path=0 LiteralPath|PSPath|LP=";
const FILTERS = "Filter= Include= Exclude=";
const ITEMS = `${PATHS} ${FILTERS} Force Credential=`;
const ASKS = "WhatIf|wi Confirm|cf";
const CONTENT = `${ITEMS} ${ASKS} Value=1 PassThru NoNewline Encoding= AsByteStream`;
const OUT_FILE = "FilePath|Path=0 LiteralPath|PSPath|LP= InputObject= Append";
const EXPORT = `${PATHS} ${ASKS} InputObject= Force NoClobber|NoOverwrite Encoding=`;
const ARCHIVE = `Path=0 LiteralPath|PSPath= DestinationPath=1 Force PassThru ${ASKS}`;
const NEW_ITEM = `Path=0 Name= Value|Target= Force Credential= ${ASKS}`;
const WEB = `Uri=0 Method= CustomMethod|CM= Body= Form= InFile= OutFile= Proxy= Headers= ContentType= UserAgent= Token=
  UseBasicParsing HttpVersion= WebSession= SessionVariable|SV= Authentication= Credential= UseDefaultCredentials NoProxy
  SkipCertificateCheck SkipHeaderValidation SkipHttpErrorCheck ConnectionTimeoutSeconds|TimeoutSec= PassThru Resume
  OperationTimeoutSeconds= MaximumRedirection= MaximumRetryCount= RetryIntervalSec= DisableKeepAlive`;

function valuesOf({ given }: Call, ...names: string[]): Value[] {
  return names.flatMap((name) => given.get(name) ?? []);
}

function flag({ given }: Call, name: string, spelling: string): string[] {
  return given.has(name) ? [spelling] : [];
}

/** The paths that it is given by name or, failing that, by the pipeline. */
function pathsOf(call: Call): Value[] {
  const named = valuesOf(call, "Path", "FilePath", "LiteralPath");
  return (named.length > 0 ? named : (call.input ?? [])).map(asPath);
}

function files(call: Call): Value[] {
  return pathsOf(call).flatMap((path) => filesOf(path, call.cwds, !call.given.has("LiteralPath") && !path.isItem));
}

function children(call: Call): Value[] {
  const { given, cwds } = call;
  // Names alone, unlike items, are found from wherever the next command runs.
  if (given.has("Name")) return [{ ...SOMETHING, isName: true }];
  const paths = pathsOf(call);
  const filters = valuesOf(call, given.has("Filter") ? "Filter" : "Include");
  const isRecursive = given.has("Recurse") || given.has("Depth");
  return (paths.length > 0 ? paths : [literal(".")]).flatMap((path) => childrenOf(path, cwds, filters, isRecursive));
}

function remove(call: Call): Line[] {
  const isSelective = call.given.has("Include") || call.given.has("Filter");
  const selects = isSelective && (call.given.has("Recurse") || pathsOf(call).every(({ text }) => text.endsWith("*")));
  const paths = selects ? children(call).flatMap((each) => filesOf(each, call.cwds, false)) : files(call);
  return [["rm", ...flag(call, "Recurse", "-r"), ...flag(call, "Force", "-f"), "--", ...paths]];
}

function transfer(program: string): (call: Call) => Line[] {
  return (call) => {
    const [sources, given] = [files(call), valuesOf(call, "Destination").map(asPath)];
    const targets = given.length > 0 ? given.flatMap((path) => filesOf(path, call.cwds, true)) : [literal(".")];
    return targets.map((target) => [
      program,
      ...flag(call, "Recurse", "-r"),
      "--",
      ...sources,
      ...(sources.length > 0 ? [target] : []),
    ]);
  };
}

function rename(call: Call): Line[] {
  const [name = SOMETHING] = valuesOf(call, "NewName").map(asPath);
  return files(call).map((path) => {
    const text = `${dirname(path.text)}/${name.text.split("/").at(-1)}`;
    return ["mv", "-T", "--", path, { text, known: path.known && name.known }];
  });
}

function newPaths(call: Call): Value[] {
  const paths = valuesOf(call, "Path").map(asPath);
  const [name] = valuesOf(call, "Name").map(asPath);
  if (!name) return paths.length > 0 ? paths : [SOMETHING];
  const folders = paths.length > 0 ? paths.flatMap((path) => filesOf(path, call.cwds, true)) : [literal(".")];
  return folders.map(({ text, known }) => ({ text: `${text}/${name.text}`, known: known && name.known }));
}

function create(call: Call): Line[] {
  const [type = literal("File")] = valuesOf(call, "ItemType");
  if (type.known && /^[dc]/i.test(type.text)) return [["mkdir", "-p", "--", ...newPaths(call)]];
  if (type.known && /^f/i.test(type.text)) return [["touch", "--", ...newPaths(call)]];
  const targets = call.given.has("Value") ? valuesOf(call, "Value") : (call.input ?? [SOMETHING]);
  return newPaths(call).map((path) => ["ln", "-s", "-T", "--", ...targets.map(asPath), path]);
}

function search(call: Call): Line[] {
  const named = valuesOf(call, "Path", "LiteralPath").map(asPath);
  const paths =
    named.length > 0 ? named : [...(call.input ?? []), ...valuesOf(call, "InputObject")].filter(({ isItem }) => isItem);
  const grep: Line = [
    "grep",
    call.given.has("SimpleMatch") ? "-F" : "-E",
    ...(call.given.has("CaseSensitive") ? [] : ["-i"]),
    ...flag(call, "NotMatch", "-v"),
    ...flag(call, "Quiet", "-q"),
    ...valuesOf(call, "Pattern").flatMap((pattern) => ["-e", pattern]),
  ];
  return paths.map((path) => {
    const { listing } = path;
    if (!listing) return [...grep, "--", ...filesOf(path, call.cwds, !call.given.has("LiteralPath"))];
    const names = listing.names.flatMap((name) =>
      name === "*" ? [] : ["--include", name.toLowerCase(), "--include", name],
    );
    return [...grep, "-r", ...names, "--", listing.folder];
  });
}

function request(call: Call): Line[] {
  const option = (spelling: string, values: Value[]): Line => values.flatMap((value) => [spelling, value]);
  const methods = valuesOf(call, "Method", "CustomMethod").map((each) => ({ ...each, text: each.text.toUpperCase() }));
  const sendsBody = call.given.has("Body") || call.given.has("Form") || call.input !== undefined;
  return [
    [
      "curl",
      ...option("-X", methods),
      ...(sendsBody ? ["-d", SOMETHING] : []),
      ...option("-T", valuesOf(call, "InFile").map(asPath)),
      ...option("-o", valuesOf(call, "OutFile").map(asPath)),
      ...option("-x", valuesOf(call, "Proxy")),
      ...valuesOf(call, "Uri"),
    ],
  ];
}

/** The arguments are joined into one line, which is then split at the spaces outside double quotes. */
function start(call: Call): Line[] {
  const args = valuesOf(call, "ArgumentList");
  const known = args.every((each) => each.known);
  const words =
    args
      .map(({ text }) => text)
      .join(" ")
      .match(/(?:"[^"]*"|[^\s"])+/g) ?? [];
  const folders = valuesOf(call, "WorkingDirectory").flatMap((path) => ["-C", asPath(path)]);
  return [
    ["tee", "--", ...valuesOf(call, "RedirectStandardOutput", "RedirectStandardError").map(asPath)],
    ["cat", "--", ...valuesOf(call, "RedirectStandardInput").map(asPath)],
    [
      "nohup",
      "env",
      ...folders,
      ...valuesOf(call, "FilePath").map(asPath),
      ...words.map((text) => ({ text: text.replaceAll('"', ""), known })),
    ],
  ];
}

function joinPath(call: Call): Value[] {
  const rest = valuesOf(call, "ChildPath", "AdditionalChildPath");
  return pathsOf(call).map((path) => {
    const parts = [path, ...rest];
    const text = parts.map((part) => part.text).join("/");
    return { text, known: parts.every(({ known }) => known), isName: !/^[-\0]/.test(path.text) };
  });
}

/** What a cmdlet has found keeps its place when the shell moves on. */
function found(paths: Value[], { cwds }: Call, isItem: boolean): Value[] {
  return paths.flatMap(({ text, known }) =>
    cwds.map((cwd) => ({
      text: text.startsWith(UNKNOWN) ? text : resolve(cwd, text),
      known,
      isName: true,
      isItem,
      mayBeAbsent: true,
    })),
  );
}

const shows = (call: Call): Line[] => [["cat", "--", ...files(call)]];
const writes = (call: Call): Line[] => [["tee", ...flag(call, "Append", "-a"), "--", ...files(call)]];
const destination = (call: Call): Value[] =>
  call.given.has("DestinationPath") ? valuesOf(call, "DestinationPath").map(asPath) : [literal(".")];
const passesOn = ({ input = [SOMETHING] }: Call): Value[] => input.map(guess);
const resolved = (call: Call): Value[] => found(files(call), call, false);
const appends = (call: Call): Line[] => [["tee", "-a", "--", ...files(call)]];
const moves = (call: Call): Line[] => [["cd", "--", ...files(call)]];

export const CMDLETS: Record<string, Cmdlet> = {
  "Get-Content": {
    parameters: `${ITEMS} ReadCount= TotalCount|First|Head= Tail|Last= Delimiter= Wait Raw Encoding= AsByteStream`,
    sameAs: shows,
  },
  "Import-Csv": { parameters: `${PATHS} Delimiter=1 UseCulture Header= Encoding=`, sameAs: shows },
  "Format-Hex": {
    parameters: `${PATHS} InputObject= Encoding= Count= Offset= Raw`,
    sameAs: (call) => shows({ ...call, input: call.input?.filter(({ isItem }) => isItem) }),
  },
  "Select-String": {
    parameters: `Pattern=0 Path=1 LiteralPath|PSPath|LP= InputObject= Include= Exclude= Culture= Raw SimpleMatch
      CaseSensitive Quiet List NoEmphasis NotMatch AllMatches Encoding= Context=`,
    sameAs: search,
  },
  "Get-ChildItem": {
    parameters: `${PATHS} Filter=1 Include= Exclude= Recurse|s|r Depth= Force Name Attributes= FollowSymlink Directory|ad
      File|af Hidden|ah|h ReadOnly|ar System|as`,
    output: children,
  },
  "Get-Item": { parameters: ITEMS, output: (call) => found(files(call), call, true) },
  "Resolve-Path": { parameters: `${PATHS} Relative Force`, output: resolved },
  "Convert-Path": { parameters: `${PATHS} Force`, output: resolved },
  "Join-Path": { parameters: "Path|PSPath=0 ChildPath=1 AdditionalChildPath=2 Resolve", output: joinPath },
  "Sort-Object": {
    parameters: "Property=0 Descending Unique Stable Top= Bottom= CaseSensitive Culture=",
    output: passesOn,
  },
  "Set-Location": { parameters: `${PATHS} PassThru`, sameAs: moves },
  "Push-Location": { parameters: `${PATHS} PassThru`, sameAs: (call) => (pathsOf(call).length > 0 ? moves(call) : []) },
  "Pop-Location": { parameters: "PassThru", sameAs: () => [["popd"]] },
  "Set-Content": { parameters: CONTENT, sameAs: writes },
  "Add-Content": { parameters: CONTENT, sameAs: appends },
  "Clear-Content": { parameters: `${ITEMS} ${ASKS}`, sameAs: writes },
  "Set-Item": { parameters: `${ITEMS} ${ASKS} Value=1 PassThru`, sameAs: writes },
  "Out-File": {
    parameters: `${OUT_FILE} ${ASKS} Encoding=1 Force NoClobber|NoOverwrite Width= NoNewline`,
    sameAs: writes,
  },
  "Tee-Object": {
    parameters: `${OUT_FILE} Encoding= Variable=`,
    sameAs: (call) => writes({ ...call, input: undefined }),
    output: passesOn,
  },
  "Export-Csv": {
    parameters: `${EXPORT} Append Delimiter=1 UseCulture NoTypeInformation|NTI UseQuotes|UQ= NoHeader`,
    sameAs: writes,
  },
  "Export-Clixml": { parameters: `${EXPORT} Depth=`, sameAs: writes },
  "New-Item": {
    parameters: `${NEW_ITEM} ItemType|Type=`,
    sameAs: create,
    output: (call) => found(newPaths(call), call, true),
  },
  mkdir: { parameters: NEW_ITEM, sameAs: (call) => [["mkdir", "-p", "--", ...newPaths(call)]] },
  "Remove-Item": { parameters: `${ITEMS} ${ASKS} Recurse`, sameAs: remove },
  "Copy-Item": { parameters: `${ITEMS} ${ASKS} Destination=1 Container Recurse PassThru`, sameAs: transfer("cp") },
  "Move-Item": { parameters: `${ITEMS} ${ASKS} Destination=1 PassThru`, sameAs: transfer("mv") },
  "Rename-Item": { parameters: `${PATHS} ${ASKS} NewName=1 Force PassThru Credential=`, sameAs: rename },
  "Compress-Archive": {
    parameters: `${ARCHIVE} CompressionLevel= Update`,
    sameAs: (call) => [["zip", "--", ...destination(call), ...files(call)]],
  },
  "Expand-Archive": {
    parameters: ARCHIVE,
    sameAs: (call) => [["unzip", "-d", ...destination(call), "--", ...files(call)]],
  },
  "Invoke-WebRequest": { parameters: WEB, sameAs: request },
  "Invoke-RestMethod": { parameters: WEB, sameAs: request },
  "Invoke-Expression": { parameters: "Command=0", sameAs: () => [["eval"]] },
  "Start-Process": {
    parameters: `FilePath|PSPath|Path=0 ArgumentList|Args=1 WorkingDirectory= NoNewWindow|nnw PassThru Wait WindowStyle= Verb=
      RedirectStandardError|RSE= RedirectStandardInput|RSI= RedirectStandardOutput|RSO= ${ASKS}`,
    sameAs: start,
  },
  "New-Object": { parameters: "TypeName=0 ArgumentList|Args=1 Property=" },
};
