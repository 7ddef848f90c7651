/** What a sandbox is to allow and forbid, in terms that belong to no host. */
import type { GateRule } from "../../core/gates.ts";
import { expandChoices, isExclusion } from "../../core/wildcards.ts";
import type { Ir } from "../ir.ts";
import { globsMeet } from "./denials.ts";

/** From the home folder. None of them holds a program that is on `PATH`, or a tool's settings. */
export const PACKAGE_CACHES = [
  ".cache",
  ".npm",
  ".bun/install/cache",
  ".cargo/git",
  ".cargo/registry",
  ".gradle/caches",
  ".gradle/daemon",
  ".gradle/native",
  ".gradle/wrapper",
  ".local/share/pnpm/store",
  ".m2/repository",
  ".nuget/packages",
  ".yarn/berry",
  "go/pkg",
  "Library/Caches",
  "Library/pnpm/store",
];

export interface NetworkRules {
  /** Present if a gate names every domain: the only ones that pass. */
  only?: string[];
  denied: string[];
}

/** The gates' `reads`, as far as one host's settings can say them. No glob has a choice in it. */
export interface ReadRules {
  denied: string[];
  /** Exceptions to those. */
  reopened: string[];
  /** These are held by the hook alone, which a script can get around. */
  leftOut: string[];
}

/** What `sandbox: on` makes of one host's own sandbox in chats. */
export interface ChatSandbox {
  /** The project's file that holds the settings. */
  file: string;
  /** Whether commands can write package caches, besides the project and a temporary folder. */
  writesCaches: boolean;
  reads: ReadRules;
  /** What the settings say of domains, and what the host does about any other. */
  network: NetworkRules & { otherwise: "asks" | "blocks" };
}

/** A sandbox cannot ask, so it takes the gates of either decision. It cannot test a condition either. */
function unconditionalRules({ governance, enforce }: Ir): GateRule[] {
  const gates = enforce === "block" ? Object.values(governance.gates) : [];
  return gates.flatMap(({ rules }) => rules.filter(({ when }) => when === undefined));
}

/** One list of globs for each rule, since an entry with `!` makes an exception only to its own list. */
export function gatedReadsOf(ir: Ir): string[][] {
  return unconditionalRules(ir).flatMap(({ reads }) => (reads ? [reads] : []));
}

/** An entry is left out if it has an exception that the host cannot say, since honest work would be stopped there. */
export function readRulesOf(ir: Ir, canReopen: (exception: string) => boolean): ReadRules {
  const rules: ReadRules = { denied: [], reopened: [], leftOut: [] };
  const isInHome = (glob: string): boolean => glob.startsWith("~/");
  for (const list of gatedReadsOf(ir)) {
    const exceptions = list.filter(isExclusion).flatMap((entry) => expandChoices(entry.slice(1)));
    // A sandbox has its own list of processes.
    for (const glob of list.filter((entry) => !/^!|^\/proc\//.test(entry)).flatMap(expandChoices)) {
      // An exception such as `**/tests/**` is meant for the project, and no work needs one in the home folder.
      const meeting = exceptions.filter((each) => isInHome(each) === isInHome(glob) && globsMeet(glob, each));
      const isSayable = isInHome(glob) || meeting.every(canReopen);
      rules[isSayable ? "denied" : "leftOut"].push(glob);
      if (isSayable) rules.reopened.push(...meeting.filter(canReopen));
    }
  }
  return {
    denied: [...new Set(rules.denied)],
    reopened: [...new Set(rules.reopened)],
    leftOut: [...new Set(rules.leftOut)],
  };
}

/** For a host whose settings can deny no path. */
export function noReadRules(ir: Ir): ReadRules {
  const { denied, leftOut } = readRulesOf(ir, () => false);
  return { denied: [], reopened: [], leftOut: [...denied, ...leftOut] };
}

/** Domains are spelt as sandboxes take them: `example.com` for itself, and `*.example.com` for what is under it. */
export function networkRulesOf(ir: Ir): NetworkRules {
  const lists = unconditionalRules(ir).flatMap(({ web }) => (web ? [web.flatMap(expandChoices)] : []));
  const exceptionsIn = (list: string[]): string[] => list.filter(isExclusion).map((entry) => entry.slice(1));
  const covers = (outer: string, inner: string): boolean => `.${inner}`.endsWith(outer.replace(/^(?:\*\.)?/, "."));
  const spell = (domains: string[]): string[] => [
    ...new Set(
      domains
        .filter((domain) => /^(?:\*\.)?[^*]+$/.test(domain))
        .flatMap((domain) => (/^\*|^[\d.]+$|^[^.]+$/.test(domain) ? domain : [domain, `*.${domain}`])),
    ),
  ];
  const allowLists = lists.filter((list) => list.includes("*")).map(exceptionsIn);
  const passesAll = (domain: string): boolean => allowLists.every((list) => list.some((each) => covers(each, domain)));
  // A denial wins over an allowance, so a domain that has an exception under it is left to the guard.
  const denied = lists.flatMap((list) =>
    list.filter((entry) => !isExclusion(entry) && !exceptionsIn(list).some((exception) => covers(entry, exception))),
  );
  return {
    only: allowLists.length > 0 ? spell(allowLists.flat().filter(passesAll)) : undefined,
    denied: spell(denied),
  };
}
