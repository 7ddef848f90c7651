/** Collects the licence of every library in a bundle, including those that a library has bundled itself. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)(?=\/)/;
/** Bundlers name each source file in a comment, such as `//#region ../node_modules/ajv/dist/ajv.js`. */
const SOURCE_COMMENT = /^\s*\/\/(?:#region)? (\S*node_modules\/\S+)$/gm;
const LEGAL_FILE = /^(?:licen[sc]e|copying|notice)/i;

/** These packages are published without their licence file. Each takes the text of a package under the same terms. */
const TEXT_FROM = { "@ai-sdk/provider-utils": "@ai-sdk/provider" };

/** Returns the names of the packages whose code is inside a library's file, by its comments and its source map. */
function packagesInside(file) {
  const commented = [...readFileSync(file, "utf8").matchAll(SOURCE_COMMENT)].map(([, path]) => path);
  const mapped = existsSync(`${file}.map`) ? JSON.parse(readFileSync(`${file}.map`, "utf8")).sources : [];
  return [...commented, ...mapped].flatMap((path) => PACKAGE_FOLDER.exec(path)?.[1] ?? []);
}

function findPackage(name, from) {
  for (let folder = from; ; folder = dirname(folder)) {
    const candidate = join(folder, "node_modules", name);
    if (existsSync(candidate)) return candidate;
    if (dirname(folder) === folder)
      throw new Error(`The licence of ${name} is needed for ${from}. Add ${name} to devDependencies.`);
  }
}

function noticeOf(folder) {
  const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const source = Object.hasOwn(TEXT_FROM, name) ? findPackage(TEXT_FROM[name], folder) : folder;
  const text = readdirSync(source)
    .filter((file) => LEGAL_FILE.test(file))
    .sort()
    .map((file) => readFileSync(join(source, file), "utf8").replaceAll("\r", "").trim())
    .join("\n\n");
  if (!text) throw new Error(`${name} is bundled, but ${source} holds no licence text.`);
  return `== ${name}${license ? ` (${license})` : ""}\n\n${text}\n`;
}

/** Each library keeps its own copyright lines. Terms that are word for word those of an earlier entry stand only there. */
function withTermsOnce(notices) {
  const firstWith = new Map();
  return notices.map((notice) =>
    notice.replace(/^Permission is hereby granted[\s\S]*/m, (terms) => {
      const words = terms.split(/\s+/).join(" ");
      if (firstWith.has(words)) return `The terms are those of ${firstWith.get(words)}, above.\n`;
      firstWith.set(words, notice.split(/\s/)[1]);
      return terms;
    }),
  );
}

/** `inputs` are the source files of the bundles. Throws if a licence text cannot be found. */
export function noticesFor(inputs, root = ".") {
  const folders = [...new Set(inputs)].flatMap((input) => {
    const folder = PACKAGE_FOLDER.exec(input)?.[0];
    // A bundler also lists the modules that it replaced with empty ones, which are no files.
    if (!folder || !existsSync(input)) return [];
    return [folder, ...packagesInside(input).map((name) => findPackage(name, folder))];
  });
  const notices = [...new Set(folders)].map(noticeOf).sort();
  return withTermsOnce([noticeOf(root), ...new Set(notices)]).join("\n");
}
