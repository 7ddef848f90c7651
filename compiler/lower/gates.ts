/** Gates of one name add up from pack to pack, and the stricter decision wins. */
import { GATE_LISTS, type Gate, type GateRule } from "../../core/gates.ts";
import { unicodePattern } from "../../core/unicode-pattern.ts";
import { isExclusion } from "../../core/wildcards.ts";
import { type Report, suggest } from "../diagnostics/report.ts";
import type { LoadedPack } from "../load/pack.ts";
import { DEFAULT_PRESETS, type Presets } from "../load/presets.ts";
import type { Located, SourceRef } from "../load/source.ts";
import type { Preset, RawGateRule } from "../schema/gate.ts";
import type { RawGovernance } from "../schema/governance.ts";
import { DAMAGED } from "../schema/values.ts";
import { toolsOf } from "./tools.ts";
import { commandsOf, domainsOf, expressionOf, globsOf } from "./values.ts";

/** A rule as a pack wrote it, for the checks that follow. */
export interface WrittenRule {
  name: string;
  rule: GateRule;
  /** The gate's rules as they stood once that pack had spoken, which is what its examples are about. */
  rules: GateRule[];
  examples: RawGateRule["examples"];
  ref: SourceRef;
}

export interface LoweredGates {
  gates: Record<string, Gate>;
  written: WrittenRule[];
}

const ENDS_IN_WORD = unicodePattern(String.raw`[\p{L}\p{N}]$`);
const NAME = unicodePattern(String.raw`^[\p{L}\p{N}][\p{L}\p{N}_-]*$`);
/** The lists from which a later pack can take entries out. */
const NARROWED = ["reads", "writes", "web", "tools"] as const;

function entriesOf({ value, ref }: Located<RawGovernance>, name: string): Located<RawGateRule>[] {
  const raw = value.gates?.[name];
  if (Array.isArray(raw)) return raw.map((each, index) => ({ value: each, ref: ref.at("gates", name, index) }));
  return typeof raw === "object" ? [{ value: raw, ref: ref.at("gates", name) }] : [];
}

function asSentence(text: string): string {
  return text.endsWith("`") || ENDS_IN_WORD.test(text) ? `${text}.` : text;
}

function lowerRule({ value, ref }: Located<RawGateRule>, pack: string, report: Report): GateRule {
  const commands = commandsOf(value.commands, ref.at("commands"), report);
  const excepted = commandsOf(value.except, ref.at("except"), report);
  const lists = {
    commands: commands.filter((each) => !isExclusion(each)),
    except: [...excepted, ...commands.filter(isExclusion)].map((each) => each.replace(/^!/, "")),
    reads: globsOf(value.reads, ref.at("reads"), report, { anywhere: true }),
    writes: globsOf(value.writes, ref.at("writes"), report, { anywhere: true }),
    removes: value.removes ?? [],
    web: domainsOf(value.web, ref.at("web"), report),
    tools: toolsOf(value.tools, ref.at("tools"), report, { forGate: true }),
  };
  return {
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    when: value.when === undefined ? undefined : expressionOf(value.when),
    message: value.message && asSentence(value.message.trim()),
    instead: value.instead?.trim().replace(/\.$/, ""),
    pack,
  };
}

class GateTable {
  readonly gates = new Map<string, Gate>();
  readonly written: WrittenRule[] = [];
  private readonly presets: Presets;
  private readonly report: Report;

  constructor(presets: Presets, report: Report) {
    this.presets = presets;
    this.report = report;
  }

  private open(name: string, decision: Gate["decision"] | undefined): Gate {
    const gate = this.gates.get(name) ?? { decision: "ask", rules: [] };
    if (decision === "deny") gate.decision = decision;
    this.gates.set(name, gate);
    return gate;
  }

  /** Reports it if the gate is locked by another pack. */
  private mayLoosen(name: string, pack: string, ref: SourceRef): boolean {
    const owner = this.gates.get(name)?.lockedBy;
    if (owner === undefined || owner === pack) return true;
    this.report.add("gate-locked", ref, { name, pack: owner });
    return false;
  }

  switchOn(name: Preset, decision: Gate["decision"], pack: string): void {
    const gate = this.open(name, decision);
    const source = this.presets[name];
    if (!source || gate.rules.some(({ preset }) => preset)) return;
    for (const entry of entriesOf(source, name))
      gate.rules.push({ ...lowerRule(entry, pack, this.report), preset: true });
  }

  /** With `onlyPreset`, what packs have added under the preset's name stays. */
  switchOff(name: string, pack: string, ref: SourceRef, { onlyPreset }: { onlyPreset: boolean }): void {
    const gate = this.gates.get(name);
    if (!gate || !this.mayLoosen(name, pack, ref)) return;
    gate.rules = gate.rules.filter(({ preset }) => onlyPreset && !preset);
    if (gate.rules.length === 0) this.gates.delete(name);
  }

  /** A list with nothing but exceptions has no action of its own to take them from, so it narrows the earlier rules. */
  private narrow(name: string, gate: Gate, rule: GateRule, ref: SourceRef): void {
    const keys = [
      ...(rule.except && !rule.commands ? (["except"] as const) : []),
      ...NARROWED.filter((key) => rule[key]?.every(isExclusion)),
    ];
    for (const key of keys) {
      const isAffected = (earlier: GateRule): boolean => earlier[key === "except" ? "commands" : key] !== undefined;
      const added = rule[key] ?? [];
      if (!gate.rules.some(isAffected))
        this.report.add("rule-unmatchable", ref.key(key), {
          entry: added[0] ?? key,
          problem: "it is an exception to nothing",
        });
      else if (this.mayLoosen(name, rule.pack, ref.key(key)))
        gate.rules = gate.rules.map((each) =>
          isAffected(each) ? { ...each, [key]: [...(each[key] ?? []), ...added] } : each,
        );
      delete rule[key];
    }
  }

  add(name: string, entries: Located<RawGateRule>[], pack: string): void {
    const rules = entries.map((entry) => {
      const { value, ref } = entry;
      const gate = this.open(name, value.decision);
      const rule = lowerRule(entry, pack, this.report);
      const isBare = !rule.except && GATE_LISTS.every((key) => !rule[key]);
      this.narrow(name, gate, rule, ref);
      if (GATE_LISTS.some((key) => rule[key])) gate.rules = [...gate.rules, rule];
      else if (
        isBare &&
        !value[DAMAGED] &&
        (gate.rules.length === 0 || rule.when || !(value.decision || value.locked || value.examples || rule.message))
      )
        this.report.add("gate-empty", ref, { name });
      else if (rule.message) gate.rules = gate.rules.map((each) => ({ ...each, message: rule.message }));
      if (value.locked) gate.lockedBy ??= pack;
      return { name, rule, examples: value.examples, ref };
    });
    this.written.push(...rules.map((each) => ({ ...each, rules: this.gates.get(name)?.rules ?? [] })));
  }
}

export function lowerGates(packs: LoadedPack[], presets: Presets, report: Report): LoweredGates {
  const table = new GateTable(presets, report);
  for (const name of DEFAULT_PRESETS) table.switchOn(name, "ask", "rolepack");
  const names = packs.map(({ manifest }) => manifest.value.name ?? "");
  for (const [index, { governance }] of packs.entries()) {
    if (!governance) continue;
    const { value, ref } = governance;
    // A pack must not pass for the one that locked a gate by taking its name.
    const pack =
      names.indexOf(names[index] as string) < index ? `${names[index]} (${ref.file})` : (names[index] as string);
    for (const [name, setting] of Object.entries(value.presets ?? {})) {
      if (setting === "ask" || setting === "deny") table.switchOn(name as Preset, setting, pack);
      else table.switchOff(name, pack, ref.at("presets", name), { onlyPreset: true });
    }
    for (const [name, raw] of Object.entries(value.gates ?? {})) {
      const at = ref.at("gates", name);
      if (!NAME.test(name)) report.add("name-invalid", at, { name, kind: "gate", allowed: "letters, digits, - and _" });
      if (typeof raw === "object") table.add(name, entriesOf(governance, name), pack);
      else if (table.gates.has(name)) table.switchOff(name, pack, at, { onlyPreset: false });
      else report.add("gate-unknown", at, { name, hint: suggest(name, [...table.gates.keys()]) });
    }
  }
  return { gates: Object.fromEntries(table.gates), written: table.written };
}
