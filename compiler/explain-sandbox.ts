import type { Explanation } from "./explain.ts";

function wrapped(label: string, items: string[]): string[] {
  return items.length > 0 ? [`  ${label}: ${items.join(", ")}`] : [];
}

/** What `sandbox: on` comes to on one target. */
export function describeSandbox({ target, sandbox }: Explanation["targets"][number]): string[] {
  if (sandbox === undefined) return [];
  if (sandbox === null)
    return [`${target} has no sandbox that a project's files can switch on, so its chats have none from rolepack.`];
  const { file, writesCaches, reads, network } = sandbox;
  const others = network.otherwise === "asks" ? "the host asks" : "blocked";
  return [
    `${target} has its own sandbox on, in ${file}:`,
    `  Commands write only the project${writesCaches ? ", a temporary folder and package caches" : " and a temporary folder"}.`,
    ...wrapped("They cannot read", reads.denied),
    ...wrapped("Apart from", reads.reopened),
    ...wrapped("Gated, but open to a script, as its settings cannot say them", reads.leftOut),
    ...wrapped("They may reach", network.only ?? []),
    ...wrapped("They cannot reach", network.denied),
    `  Any other domain: ${others}.`,
  ];
}
