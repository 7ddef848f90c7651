import braces from "braces";

/** Globs for front matter that a host reads by lines, where they stand without quotes and commas part them. */
export function bareGlobs(globs: string[]): string[] {
  return globs.flatMap((glob) => braces.expand(glob)).map((glob) => glob.replace(/[,\s]/g, "?"));
}
