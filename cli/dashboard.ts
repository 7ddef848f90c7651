import { once } from "node:events";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { errorCode, readText, writeAtomically } from "../core/disk.ts";
import { sha256 } from "../core/hash.ts";
import { refuse } from "../core/refusal.ts";
import { exportedDocument, isExport } from "../dashboard/export.ts";
import { serveDashboard } from "../dashboard/server.ts";
import { contextAt } from "../runtime-shim/cli/context.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { usageError } from "../runtime-shim/cli/usage.ts";
import { readSummaries } from "../runtime-shim/journal/summaries.ts";
import type { Flags } from "./flags.ts";
import { interruption } from "./interruption.ts";

/** Ports that the system does not hand out by itself. */
const PORTS = { first: 20_000, count: 12_000 };

function exportTo(path: string, name: string, document: string): void {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (entry && !(entry.isFile() && (entry.size === 0 || isExport(readText(path) ?? ""))))
    refuse("input-invalid", `${name} exists, and is not an earlier export.`, "name another file, or delete that one.");
  writeAtomically(path, document);
}

/** A project keeps its port from one start to the next, because a browser keeps unsent text by address. */
function usualPortOf(root: string): number {
  return PORTS.first + (Number.parseInt(sha256(root).slice(0, 8), 16) % PORTS.count);
}

export async function dashboardAction(session: Session, { port, export: file }: Flags): Promise<Result> {
  if (port !== undefined && (!/^\d{1,5}$/.test(port) || Number(port) > 65_535))
    usageError("--port takes a number up to 65535");
  const { project } = contextAt(session);
  if (file !== undefined) {
    exportTo(resolve(session.cwd, file), file, await exportedDocument(project));
    return { text: `Wrote ${file}.`, data: { file } };
  }
  // The index is made before the link is shown, so that the first look is as quick as the rest.
  readSummaries(project);
  const { url, close } = await serveDashboard(project.root, Number(port ?? usualPortOf(project.root))).catch(
    (error) => {
      if (errorCode(error) !== "EADDRINUSE") throw error;
      return port === undefined
        ? serveDashboard(project.root, 0)
        : refuse("input-invalid", `Port ${port} is in use.`, "leave out --port, and a free one is chosen.");
    },
  );
  void once(interruption(), "abort").then(close);
  return { text: `${url}\nWhoever has this link acts as you. Ctrl-C stops it.`, data: { url } };
}
