/** Finds the role that fits a need in a folder of agent files, and adds it to the pack. */
import { basename, dirname, join, resolve } from "node:path";
import { listFolder, readText } from "../../core/disk.ts";
import { ancestors } from "../../core/paths.ts";
import { refuse } from "../../core/refusal.ts";
import { findCheckout, searchIn } from "../../runtime-shim/index.ts";
import { analyseProject, compileProject, type Toolchain } from "../compile.ts";
import { type Diagnostic, hasErrors, Report, suggest } from "../diagnostics/report.ts";
import { frontMatter } from "../emit/formats.ts";
import { type Agent, readAgent } from "../import/agents.ts";
import { textIn } from "../import/fields.ts";
import { Ledger } from "../import/ledger.ts";
import { Names } from "../import/names.ts";
import { surveySource } from "../import/sources.ts";
import { nameFrom } from "../load/files.ts";
import type { LoadedPack, Overlay } from "../load/pack.ts";
import { toId } from "../lower/names.ts";
import { withDelegates } from "./delegates.ts";
import { writeOverlay } from "./edit.ts";

const SHORTLIST = 5;
const WEIGHTS = { title: 4, description: 2, body: 0.3 };

export interface Candidate {
  name: string;
  title?: string;
  description: string;
  /** The path from the pool's folder. */
  file: string;
}

export interface HireResult {
  diagnostics: Diagnostic[];
  role?: string;
  reportsTo?: string;
}

function agentsAt(root: string, path: string, { targets }: Toolchain, report: Report): Agent[] {
  const { found } = surveySource(path, { root, targets, ledger: new Ledger(), report });
  return found.flatMap((source) => (source.kind === "agent" && readAgent(source, targets, report)) || []);
}

export function rankPool(cwd: string, pool: string, need: string, toolchain: Toolchain): Candidate[] {
  const folder = resolve(cwd, pool);
  const agents = agentsAt(folder, folder, toolchain, new Report());
  if (agents.length === 0)
    refuse("input-invalid", `${pool} holds no agent files.`, "name a folder of them with --from.");
  const documents = agents.map(({ name, title, description, body }) => ({
    title: `${name} ${title}`,
    description,
    body,
  }));
  return searchIn(
    documents,
    WEIGHTS,
  )(need)
    .slice(0, SHORTLIST)
    .map((index) => {
      const { name, title, description, document } = agents[index] as Agent;
      return { name: toId(name), title, description, file: document.name };
    });
}

/** The nearest licence at or above the pool, within its repository. */
function licenceOf(pool: string): { folder: string; text?: string } {
  const top = findCheckout(pool)?.top;
  for (const folder of [...ancestors(pool)].slice(0, 3)) {
    const name = listFolder(folder).find((each) => /^licen[sc]e(?:\.(?:md|txt))?$/i.test(each));
    if (name) return { folder, text: readText(join(folder, name)) };
    if (folder === top) break;
  }
  return { folder: pool };
}

export function hireRole(
  cwd: string,
  pool: string,
  { file }: Candidate,
  under: string | undefined,
  toolchain: Toolchain,
): HireResult {
  const { root, ir, packs, report: before } = analyseProject(cwd, toolchain);
  if (!ir || before.failed) return { diagnostics: before.diagnostics };
  const pack = packs.at(-1) as LoadedPack;
  if (ir.packFolder === undefined)
    refuse(
      "input-invalid",
      "The pack is not this project's own.",
      "make a pack that `extends` it, and hire into that.",
    );
  const known = ir.roles.map(({ name }) => name);
  const reportsTo = under ?? ir.lead;
  if (!known.includes(reportsTo)) refuse("role-unknown", `The pack has no role "${under}".`, suggest(reportsTo, known));

  const report = new Report();
  const path = resolve(cwd, pool, file);
  const agent = agentsAt(root, path, toolchain, report)[0] as Agent;
  const licence = licenceOf(resolve(cwd, pool));
  const collection = basename(licence.folder);
  const origin = `${collection}/${nameFrom(licence.folder, path)}`;
  const alreadyHired = ir.roles.find(({ source }) => source?.startsWith(`${origin}.`));
  if (alreadyHired)
    refuse("input-invalid", `That role was hired already, as ${alreadyHired.name}.`, "choose another with --pick.");
  const notice = licence.text
    ?.split("\n")
    .filter((line, index) => line.trim() && (index === 0 || /^\s*copyright\b/i.test(line)))
    .slice(0, 2)
    .map((line) => line.trim());
  const source = [
    `${origin}.`,
    textIn(agent.document.fields.author) && `By ${agent.document.fields.author}.`,
    notice ? `${notice.join(", ")}.` : "No licence came with it.",
  ]
    .filter(Boolean)
    .join(" ");

  const id = new Names(
    [...known, ...toolchain.targets.flatMap(({ reservedNames = [] }) => reservedNames)],
    report,
  ).claim(agent.name, agent.document);
  const { title, description, tools, writes, commands, targets, body } = agent;
  const fields = {
    title: title === id ? undefined : title,
    description,
    source,
    tools,
    writes,
    commands,
    reportsTo,
    targets,
  };
  const rolePath = join(pack.folder, "roles", `${id}.md`);
  if (listFolder(dirname(rolePath)).includes(basename(rolePath)))
    report.add("scaffold-exists", nameFrom(root, rolePath), {});
  const overlay: Overlay = new Map([
    [rolePath, frontMatter(fields) + body],
    ...withDelegates(root, pack, reportsTo, [id]),
  ]);
  const after = compileProject(root, { ...toolchain, overlay }).diagnostics;
  if (licence.text) overlay.set(join(pack.folder, "licenses", `${toId(collection)}.txt`), licence.text);
  const isHired = !hasErrors(after) && writeOverlay(root, overlay, report) !== undefined;
  return { diagnostics: [...report.diagnostics, ...after], ...(isHired && { role: id, reportsTo }) };
}
