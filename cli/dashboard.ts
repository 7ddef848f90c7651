import { once } from "node:events";
import { resolve } from "node:path";
import { errorCode, writeAtomically } from "../core/disk.ts";
import { refuse } from "../core/refusal.ts";
import { exportedDocument } from "../dashboard/document.ts";
import { serveDashboard } from "../dashboard/server.ts";
import { contextAt } from "../runtime-shim/cli/context.ts";
import { type Result, type Session, usageError } from "../runtime-shim/cli/terminal.ts";
import { readSummaries } from "../runtime-shim/journal/summaries.ts";
import type { Flags } from "./flags.ts";
import { interruption } from "./interruption.ts";

export async function dashboardAction(session: Session, { port = "0", export: file }: Flags): Promise<Result> {
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535) usageError("--port takes a number up to 65535");
  const { project } = contextAt(session);
  if (file !== undefined) {
    writeAtomically(resolve(session.cwd, file), await exportedDocument(project));
    return { text: `Wrote ${file}.`, data: { file } };
  }
  // The index is made before the link is shown, so that the first look is as quick as the rest.
  readSummaries(project);
  const { url, close } = await serveDashboard(project.root, Number(port)).catch((error) => {
    if (errorCode(error) === "EADDRINUSE")
      refuse("input-invalid", `Port ${port} is in use.`, "leave out --port, and a free one is chosen.");
    throw error;
  });
  void once(interruption(), "abort").then(close);
  return { text: `${url}\nWhoever has this link acts as you. Ctrl-C stops it.`, data: { url } };
}
