/** The pack that an import goes into: a new one, or the project's own. */
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { type Document, isSeq, parseDocument } from "yaml";
import { readText, unlessMissing } from "../../core/disk.ts";
import { entriesOf } from "../../core/gates.ts";
import { own } from "../../core/json.ts";
import { withDelegates } from "../change/delegates.ts";
import { analyseProject, type Toolchain } from "../compile.ts";
import { Report } from "../diagnostics/report.ts";
import type { Ir } from "../ir.ts";
import { CONFIG_FILE, configFilesIn } from "../load/config.ts";
import { nameFrom } from "../load/files.ts";
import type { LoadedPack } from "../load/pack.ts";
import type { FileOutput } from "../target.ts";
import { type AdoptedFiles, readAdoptedFiles } from "../write/adopted.ts";
import { contentHash } from "../write/content.ts";
import { emptyManifest, MANIFEST, type Manifest, readManifest } from "../write/manifest.ts";
import { PACK_FOLDER } from "../write/scaffold.ts";
import { essenceOf } from "./drafts.ts";
import type { Listed } from "./listing.ts";
import type { ImportedSettings } from "./settings.ts";

type Edit = [path: string[], value: unknown];

const PRINTING = { lineWidth: 0, flowCollectionPadding: false };

function withEdits(name: string, text: string, edits: Edit[]): string {
  if (name.endsWith(".json")) {
    const options = { formattingOptions: { insertSpaces: true, tabSize: 2 } };
    const above = name === "package.json" ? ["rolepack"] : [];
    return edits.reduce(
      (json, [path, value]) => applyEdits(json, modify(json, [...above, ...path], value, options)),
      text,
    );
  }
  const document: Document = parseDocument(text);
  for (const [path, value] of edits) {
    const node = document.createNode(value);
    if (isSeq(node) && path[0] === "targets") node.flow = true;
    document.setIn(path, node);
  }
  const edited = document.toString(PRINTING);
  return text.includes("\r\n") ? edited.replace(/\r?\n/g, "\r\n") : edited;
}

export class Destination {
  readonly root: string;
  /** Absent if the pack is new. */
  readonly ir?: Ir;
  /** From the root. */
  readonly folder: string = PACK_FOLDER;
  readonly config: string;
  readonly manifest: Manifest = emptyManifest();
  readonly adopted: AdoptedFiles;
  private readonly pack?: LoadedPack;

  constructor(root: string, toolchain: Toolchain, report: Report) {
    const [config] = configFilesIn(root);
    this.root = root;
    this.config = config ?? CONFIG_FILE;
    this.adopted = config ? readAdoptedFiles(root, report) : { files: {}, links: {}, kept: [] };
    if (!config) return;
    const { ir, packs, report: found } = analyseProject(root, toolchain);
    if (!ir || found.failed) report.include(found);
    else if (ir.packFolder === undefined) report.add("import-foreign-pack", config, {});
    this.ir = ir;
    this.pack = packs.at(-1);
    this.folder = ir?.packFolder ?? PACK_FOLDER;
    this.manifest = readManifest(root, MANIFEST, new Report());
  }

  /** From the root. */
  pathOf(inPack: string): string {
    return posix.join(this.folder, inPack);
  }

  get governance(): string {
    return this.pack?.governance?.ref.file ?? this.pathOf("governance.yaml");
  }

  /** The pack's own files, which are no source. At the root, it shares its folder with the project. */
  get ownFolders(): string[] {
    const parts = this.folder === "" ? ["roles", "skills", "rules", "commands", "workflows"] : [""];
    return this.ir ? parts.map((part) => join(this.root, this.folder, part)) : [];
  }

  /** Why a file needs no import: a build wrote it, or an earlier import took it as it is now. */
  settled({ path }: Listed): "built" | "known" | undefined {
    const name = nameFrom(this.root, path);
    if (own(this.manifest.files, name)) return "built";
    const { hash } = own(this.adopted.files, name) ?? {};
    const bytes = hash && unlessMissing(() => readFileSync(path));
    return bytes && contentHash(bytes) === hash ? "known" : undefined;
  }

  /** Whether an earlier import dealt with the file, though it may have changed since. */
  wasTaken(shown: string): boolean {
    const { links, kept } = this.adopted;
    return kept.includes(shown) || Object.keys(links).some((link) => `${shown}/`.startsWith(`${link}/`));
  }

  /** The id under which the pack has this text already. An earlier import may have had to rename it. */
  holding(kind: "role" | "skill" | "rule" | "command", wanted: string, body: string): string | undefined {
    const items: { name: string; body: string }[] = this.ir?.[`${kind}s`] ?? [];
    return items.find((item) => item.name.includes(wanted) && essenceOf(item.body) === essenceOf(body))?.name;
  }

  hasRule(gate: string, entries: string[]): boolean {
    const written = own(this.pack?.governance?.value.gates ?? {}, gate);
    const rules = own(this.ir?.governance.gates ?? {}, gate)?.rules ?? [];
    const known = [...entriesOf(rules), ...[written].flat().flatMap((rule) => Object.values(rule || {}).flat())];
    return written === "off" || written === false || entries.every((entry) => known.includes(entry));
  }

  /** A file of the pack need not be named after what it holds, so a free id may still have a taken path. */
  checkFree(files: FileOutput[], report: Report): void {
    for (const { path } of files) if (existsSync(join(this.root, path))) report.add("scaffold-exists", path, {});
  }

  private edited(path: string, edits: Edit[]): FileOutput[] {
    return edits.length > 0 ? [{ path, content: withEdits(path, readText(join(this.root, path)) ?? "", edits) }] : [];
  }

  /** The changes to the files that an existing project has. Their comments stay. */
  editsFor({ servers, gates }: ImportedSettings, targets: string[], leadsReports: string[]): FileOutput[] {
    const { ir, pack } = this;
    if (!ir || !pack) return [];
    const earlier = (gate: string): unknown[] => [own(pack.governance?.value.gates ?? {}, gate) ?? []].flat();
    const delegating = withDelegates(this.root, pack, ir.lead, leadsReports);
    return [
      ...this.edited(this.config, [
        ...(targets.length > ir.targets.length ? [[["targets"], targets] as Edit] : []),
        ...Object.entries(servers).map(([name, server]): Edit => [["mcp", name], server]),
      ]),
      ...this.edited(
        this.governance,
        Object.entries(gates).map(([name, rules]): Edit => [["gates", name], asGate([...earlier(name), ...rules])]),
      ),
      ...[...delegating].map(([path, content]) => ({ path: nameFrom(this.root, path), content: content ?? "" })),
    ];
  }
}

/** A gate of one rule is written as that rule. */
export function asGate(rules: unknown[]): unknown {
  return rules.length === 1 ? rules[0] : rules;
}
