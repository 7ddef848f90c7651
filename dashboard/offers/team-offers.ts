/** What a human can do with the team as it is built. */
import type { Policy } from "../../core/policy.ts";
import type { Host } from "../../targets/shared/host.ts";
import { type Offer, type Option, optionsOf } from "./offer.ts";
import { text } from "./record-offers.ts";
import { fieldsOf } from "./schema-fields.ts";

export const BUILD: Offer = {
  key: "build",
  label: "Build now",
  effect: "The pack and the config, as they are on disk now, become the rules that are in force.",
  action: "build",
  fixed: {},
  isFinal: true,
};

export function openTaskOffer({ workflows, requireTask }: Policy): Offer {
  const isAllowed = (name: string): boolean => !Array.isArray(requireTask) || requireTask.includes(name);
  const title = text("title", "Title", { kind: "line" });
  const options: Option[] = Object.values(workflows)
    .filter(({ name }) => isAllowed(name))
    .map(({ name, description, input }) => ({
      value: name,
      label: name,
      effect: description,
      fields: [
        text("input", "", { kind: "group", fields: fieldsOf(input) }),
        { ...title, required: false, hint: "If left empty, the task is named after its input." },
      ],
    }));
  if (isAllowed(""))
    options.push({ value: " ", label: "No workflow", effect: "The lead makes the steps.", fields: [title] });
  return {
    key: "open",
    label: "Open a task",
    effect: "The task is opened, and you are told how to set an agent to it.",
    action: "task_create",
    fixed: {},
    fields: [text("workflow", "Workflow", { kind: "choice", options, initial: String(options[0]?.value) })],
    isPrimary: true,
  };
}

export function modelOffers({ models }: Policy, hosts: Host[]): Offer[] {
  const options = hosts
    .filter(({ name }) => name !== "generic")
    .map(({ name, title }) => ({ value: name, label: title }));
  const categories = optionsOf(Object.keys(models));
  if (options.length === 0 || categories.length === 0) return [];
  return [
    {
      key: "model",
      label: "Change a model",
      effect: "It is saved to the config, and the team is built, with any other edits that the pack has.",
      action: "model",
      fixed: {},
      fields: [
        text("category", "Category", { kind: "choice", options: categories }),
        text("target", "Host", { kind: "choice", options }),
        text("model", "Model", { kind: "line", hint: "As that host names it." }),
      ],
    },
  ];
}
