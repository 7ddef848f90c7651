/** Lint rules about what a file's text holds. */
import type { Position, Report } from "../diagnostics/report.ts";
import { positionAt, type SourceFile } from "../load/source.ts";

const FINDINGS_PER_FILE = 50;
/** A flag's tags, and joiners inside emoji or in scripts that need them, are ordinary writing. */
const HIDDEN =
  /\u{1F3F4}[\u{E0061}-\u{E007A}]{4,6}\u{E007F}|(?<hidden>[\u200B\u2060-\u2064\uFEFF\u202A-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]+|(?<=^|[ -~\n])[\u200C\u200D]+|[\u{E0100}-\u{E01EF}]{2,}|[\uFE00-\uFE0F]{3,})/gu;
const SECRETS: [kind: string, pattern: RegExp][] = [
  ["a private key", /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s+[\w+/=]{40}/g],
  ["a GitHub token", /\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40,})/g],
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  [
    "an API key",
    /\b(?:sk-(?=[\w-]{0,80}\d)[\w-]{32,}|[sr]k_live_\w{20,}|AIza[\w-]{35}|glpat-[\w-]{20}|npm_[A-Za-z0-9]{36}|xox[abprs]-[\w-]{20,})/g,
  ],
  [
    "a password in an address",
    /(?<=:\/\/[^\s:/@]{1,64}:)(?=[^\s@]{0,64}\d)[^\s@/${}<>]{8,64}(?=@(?!localhost|127\.|example\.))/g,
  ],
];
const PLACEHOLDER_VALUE = /example|sample|your|x{6}|0{8}|12345678|password/i;

export function whereAt(file: SourceFile, offset: number): { position(): Position } {
  return { position: () => positionAt(file, offset) };
}

export function lintText(file: SourceFile, report: Report): void {
  const secrets = SECRETS.flatMap(([kind, pattern]) =>
    [...file.text.matchAll(pattern)].flatMap((match) => (PLACEHOLDER_VALUE.test(match[0]) ? [] : { kind, match })),
  );
  for (const { kind, match } of secrets.slice(0, FINDINGS_PER_FILE)) {
    const { frame: _frame, ...position } = whereAt(file, match.index).position();
    // The source lines are left out, since lint's output ends up in CI logs.
    report.add("secret-pasted", { position: () => position }, { kind });
  }
  const runs = [...file.text.matchAll(HIDDEN)].filter(({ groups }) => groups?.hidden);
  for (const { 0: from, index } of runs.slice(0, FINDINGS_PER_FILE)) {
    const first = `U+${from.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
    report.add("unicode-hidden", whereAt(file, index), { count: [...from].length, first }, { from, to: "" });
  }
}
