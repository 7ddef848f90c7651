/** The part of .NET that a line may use. Any other type or method could change a file or start a program unseen. */
import { outsideSubset } from "./syntax.ts";
import { asPath, SOMETHING, type Value } from "./values.ts";

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join("|")})$`, "i");

/** Making one of these, or calling its static methods, touches nothing. */
const PLAIN_TYPE =
  oneOf(String.raw`string char bool boolean byte u?int\d* long double float decimal object void math regex
  datetime timespan guid version uri convert bitconverter hashtable ordered pscustomobject psobject xml stringcomparison
  stringsplitoptions io\.path text\.(?:\w*encoding|stringbuilder|regularexpressions\.regex(?:options)?)
  collections\.(?:arraylist|generic\.(?:list|hashset|dictionary))`);
/** These have methods that are listed one by one. */
const OTHER_TYPE = oneOf(String.raw`array console environment io\.(?:file|directory)`);
const PLAIN_STATIC = oneOf(String.raw`console::write(?:line)? environment::get(?:environmentvariable|folderpath)
  io\.(?:file|directory)::exists io\.directory::get(?:files|directories|currentdirectory) array::indexof`);
const PLAIN_METHOD = oneOf(`trim(?:start|end)? split replace substring contains(?:key)? (?:starts|ends)with
  (?:last)?indexof(?:any)? to(?:lower|upper)(?:invariant)? to(?:string|chararray|array|universaltime|localtime) insert
  pad(?:left|right) equals compareto gettype getenumerator get(?:bytes|string|bytecount) (?:is)?match(?:es)? where foreach
  add(?:range|days|hours|minutes|seconds)? append(?:line)? remove(?:at|range)? getrange`);
/** Setting one of these changes a file or a process. */
const LIVE_PROPERTY = oneOf(String.raw`attributes isreadonly unixfilemode (?:creation|lastwrite|lastaccess)time(?:utc)?
  priority\w+ processoraffinity`);

/** The program that does the same to the paths with which the arguments start, and how many of them there are. */
const FILE_METHODS: [RegExp, string[], number][] = [
  [/^io\.file::read(?:all(?:text|lines|bytes)|lines)$/, ["cat"], 1],
  [/^io\.file::(?:write|append)all(?:text|lines|bytes)$/, ["tee"], 1],
  [/^io\.file::delete$/, ["rm"], 1],
  [/^io\.file::copy$/, ["cp", "-T"], 2],
  [/^io\.(?:file|directory)::move$/, ["mv", "-T"], 2],
  [/^io\.directory::delete$/, ["rm", "-r"], 1],
  [/^io\.directory::createdirectory$/, ["mkdir", "-p"], 1],
];

function shortName(type: string): string {
  return type.toLowerCase().replace(/^system\./, "");
}

export function checkType(type: string): void {
  const names = type
    .split(/[[\](), ]+/)
    .filter(Boolean)
    .map(shortName);
  if (names.some((name) => !PLAIN_TYPE.test(name) && !OTHER_TYPE.test(name))) outsideSubset(`the type \`[${type}]\``);
}

/** A file's `Replace` moves it over another. */
export function checkMethod(name: string, targets: Value[]): void {
  const movesFile = /^replace$/i.test(name) && targets.some(({ isItem }) => isItem);
  if (!PLAIN_METHOD.test(name) || movesFile) outsideSubset(`the method \`${name}\``);
}

/** `ForEach-Object NAME` calls a method if there is one of that name, and these are the names of properties. */
export function isPlainMember(name: string): boolean {
  return (
    (PLAIN_METHOD.test(name) && !/^replace$/i.test(name)) ||
    !/^(?:delete|move|copy|create|open|append|replace|kill|close|start|invoke|set|save|load|write|encrypt|decrypt|refresh|new|exit|clear|stop)|[*?[]/i.test(
      name,
    )
  );
}

export function checkAssignedProperty(name: string, type?: string): void {
  const isPlain = type === undefined ? !LIVE_PROPERTY.test(name) : shortName(type) === "console";
  if (!isPlain) outsideSubset(`setting \`${name}\``);
}

/** Returns the command that does the same as a static method, if it does anything. */
export function commandOfStatic(type: string, method: string, args: Value[][]): (string | Value)[] | undefined {
  const name = `${shortName(type)}::${method.toLowerCase()}`;
  if (PLAIN_STATIC.test(name) || (!OTHER_TYPE.test(shortName(type)) && method.toLowerCase() !== "gettempfilename"))
    return undefined;
  const [, program, count] =
    FILE_METHODS.find(([pattern]) => pattern.test(name)) ?? outsideSubset(`\`[${type}]::${method}\``);
  return [
    ...program,
    "--",
    ...args
      .slice(0, count)
      .flatMap((values) => (values.length > 0 ? values : SOMETHING))
      .map(asPath),
  ];
}
