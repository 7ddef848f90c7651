/** What became of each file of a source. */
import type { Diagnostic, Report } from "../diagnostics/report.ts";

export interface FileAccount {
  /** The path from the project's root. */
  path: string;
  /** `left` is on purpose. A file that was `skipped` is also among the diagnostics. */
  status: "imported" | "left" | "skipped";
  /** The files of the project that now hold what it said. */
  into?: string[];
  reason?: string;
}

export const LEFT = {
  instructions: "instructions, which the hosts go on reading",
  personal: "one person's settings or notes",
  hostsOwn: "hooks, scripts or settings that only their own host can use",
  page: "pages that show no sign of being agents",
  sample: "documentation, examples or test data",
  subproject: "settings of a project in a subfolder",
  built: "written by a build of rolepack",
  known: "in the pack already",
  besideSkill: "beside a skill that does not name them",
  manifest: "manifests, which were read to find the rest",
  otherOrganisation: "other organisations, each of which can be imported by its path",
} as const;

export class Ledger {
  private readonly accounts = new Map<string, FileAccount>();

  private readonly twins = new Map<string, string>();

  /** The file is another one, reached without the link, and shares its account. */
  sameAs(path: string, other: string): void {
    this.twins.set(path, other);
  }

  imported(path: string, into: string): void {
    const earlier = this.accounts.get(path)?.into ?? [];
    this.accounts.set(path, { path, status: "imported", into: [...new Set([...earlier, into])] });
  }

  left(path: string, cause: keyof typeof LEFT): void {
    if (!this.accounts.has(path)) this.accounts.set(path, { path, status: "left", reason: LEFT[cause] });
  }

  /** Whether anything came of the source. In the project itself, its instructions are enough to start from. */
  hasSetUp(isOwnProject: boolean): boolean {
    const enough: unknown[] = [LEFT.known, ...(isOwnProject ? [LEFT.instructions, LEFT.hostsOwn, LEFT.built] : [])];
    return [...this.accounts.values()].some(({ status, reason }) => status === "imported" || enough.includes(reason));
  }

  /** A build replaces these links, so a file that was only left behind one is lost to its host. */
  reportHidden(links: string[], report: Report): void {
    for (const { path, reason } of this.accounts.values()) {
      if (reason === LEFT.hostsOwn && links.some((link) => path.startsWith(`${link}/`)))
        report.add("import-skipped", path, { reason: "it lies behind a link that a build replaces" });
    }
  }

  files(diagnostics: Diagnostic[]): FileAccount[] {
    const all = new Map(this.accounts);
    for (const { code, file: path, message } of diagnostics) {
      if ((code === "import-skipped" || code === "import-invalid") && all.get(path)?.status !== "imported")
        all.set(path, { path, status: "skipped", reason: message.replace(/^.*?: |\.$/g, "") });
    }
    for (const [path, other] of this.twins) all.set(path, { status: "left", ...all.get(other), path });
    return [...all.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}
