import picomatch from "picomatch";

/** An entry that starts with `!` takes paths out again. A plain folder name stands for all that is in it. */
export function matchesGlobs(globs: string[], path: string, nocase: boolean): boolean {
  const matches = (glob: string): boolean =>
    picomatch.isMatch(path, /[*?[{]/.test(glob) ? glob : [glob, `${glob}/**`], { dot: true, nocase, windows: false });
  const excluded = globs.some((glob) => glob.startsWith("!") && matches(glob.slice(1)));
  return !excluded && globs.some((glob) => !glob.startsWith("!") && matches(glob));
}

/** The folder that holds everything a glob can match. */
export function baseOfGlob(glob: string): string {
  return picomatch.scan(glob).base;
}
