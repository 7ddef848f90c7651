/** Tells what a Markdown or TOML file is when its place does not say. A file becomes a role only on evidence. */
import type { Imported } from "./documents.ts";

const AGENT_KEYS =
  /^(?:tools?|(?:disallowed|denied)[-_]?tools?|permissions?|permissionMode|read[-_]?only|is_background|sandbox_mode|agent_id)$/i;
/** Pages have these too, so they count only beside a name and a description. */
const LIKELY_AGENT_KEYS = /^(?:model|colou?r|mode|temperature|skills|vibe|allowed[-_]?tools)$/i;
/** Front matter for a site generator, or for a form of a git host. */
const PAGE_KEYS =
  /^(?:layout|permalink|slug|date|pubDate|draft|sidebar.*|nav_order|hide_.*|about|labels|assignees|pagination_.*|ms\..*)$/;
const ADDRESSES_A_MODEL =
  /^[\s>*_#-]*(?:you are|you're|you will act|your (?:role|job) is|act as|你是|您是|あなたは|당신은|du bist|tu es|eres|você é)/im;
/** An agent's prompt says who it is near its start. */
const OPENING_CHARS = 1500;

const SAMPLE_FOLDER =
  /^(?:docs?|website|site|wiki|blog|_?posts|_site|examples?|samples?|_?templates?|tests?|__tests__|fixtures?|__fixtures__|testdata|vendor|third[-_]party|archived?|deprecated|\.github|\.gitlab|\.changeset|(?:issue|pull_request)_templates?)$/i;
export const AGENT_FOLDER = /^(?:agents?|sub-?agents|chatmodes|personas|roles)$/i;
export const DOCUMENTATION =
  /^(?:readme|changelog|contributing|licen[sc]e|security|code_of_conduct|agents|claude|gemini)(?:[._-][a-z-]{2,5})?$/i;

/** Under `agents/`, a folder such as `docs` or `testing` is only a category. */
export function isAmongSamples(folders: string[]): boolean {
  const agents = folders.findIndex((name) => AGENT_FOLDER.test(name) || /^(?:skills|commands|rules)$/.test(name));
  return folders.slice(0, agents < 0 ? undefined : agents).some((name) => SAMPLE_FOLDER.test(name));
}

function has({ fields }: Imported, pattern: RegExp): boolean {
  return Object.keys(fields).some((key) => pattern.test(key));
}

export function isPage(document: Imported): boolean {
  const isOnlyTitled = has(document, /^title$/) && !has(document, /^(?:name|agent_id)$/i);
  return !has(document, AGENT_KEYS) && (has(document, PAGE_KEYS) || isOnlyTitled);
}

export function addressesAModel({ body }: Imported): boolean {
  return ADDRESSES_A_MODEL.test(body.slice(0, OPENING_CHARS));
}

export function isNamed(document: Imported): boolean {
  return has(document, /^(?:name|description)$/i);
}

/** The file itself shows that it is an agent, wherever it lies. */
export function isPlainlyAgent(document: Imported): boolean {
  if (has(document, PAGE_KEYS) || !isNamed(document)) return false;
  if (has(document, AGENT_KEYS)) return !has(document, /^title$/) || has(document, /^name$/i);
  if (!has(document, /^description$/i) || isPage(document)) return false;
  const isLikely = [has(document, /^name$/i), has(document, LIKELY_AGENT_KEYS), addressesAModel(document)];
  return isLikely.filter(Boolean).length >= 2;
}

export function isPlainlyCommand(document: Imported): boolean {
  return has(document, /^(?:argument-hint|allowed-tools)$/) || /\$ARGUMENTS\b|\{\{args\}\}/.test(document.body);
}

export function isPlainlyRule(document: Imported): boolean {
  return has(document, /^(?:globs|alwaysApply|applyTo|paths|trigger)$/);
}
