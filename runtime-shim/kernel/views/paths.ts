const PATHS_LISTED = 12;

/** A list of files that is short enough for a sentence. */
export function listPaths(paths: string[], limit = PATHS_LISTED): string {
  const more = paths.length > limit ? ` and ${paths.length - limit} more` : "";
  return paths.slice(0, limit).join(", ") + more;
}

/** What a human must know before they let an action through, as sentences that each begin with a space. */
export function describeCoverage({
  unreviewed = [],
  changedSince = [],
}: {
  unreviewed?: string[];
  changedSince?: string[];
}): string {
  const others = unreviewed.filter((path) => !changedSince.includes(path));
  return (
    (changedSince.length > 0 ? ` Changed since review: ${listPaths(changedSince)}.` : "") +
    (others.length > 0 ? ` Unreviewed: ${listPaths(others)}.` : "")
  );
}
