import { join } from "node:path";
import { isSeq, parseDocument } from "yaml";
import { readText } from "../../core/disk.ts";
import type { LoadedPack, Overlay } from "../load/pack.ts";
import { toId } from "../lower/names.ts";
import { itemsOf } from "../lower/values.ts";

/** A manager that lists its delegates would otherwise be unable to start its new reports. */
export function withDelegates(root: string, { roles }: LoadedPack, manager: string, ids: string[]): Overlay {
  const role = roles.find(({ value, stem }) => toId(value.name ?? stem) === manager);
  const path = join(root, role?.ref.file ?? "");
  if (role?.value.delegates === undefined || ids.length === 0) return new Map();
  const text = (readText(path) ?? "").replace(/^delegates[ \t]*:.*(?:\r?\n[ \t]*-[ \t].*)*/m, (entry) => {
    const document = parseDocument(entry);
    if (isSeq(document.get("delegates"))) for (const id of ids) document.addIn(["delegates"], id);
    else document.set("delegates", [...itemsOf(role.value.delegates), ...ids].join(", "));
    return document.toString({ lineWidth: 0, flowCollectionPadding: false }).trimEnd();
  });
  return new Map([[path, text]]);
}
