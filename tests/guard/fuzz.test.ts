import { spawn } from "node:child_process";
import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { assessOutsideTask } from "../../runtime-shim/guard/assess.ts";
import { effectsOf } from "../../runtime-shim/guard/effects.ts";
import { ENV, FIXTURES, Project } from "../support/project.ts";
import { Team } from "../support/team.ts";

const RUNS = Number(process.env.FUZZ_RUNS ?? 6000);
const SEED = Number(process.env.FUZZ_SEED ?? 11);
const EVERYDAY = readFileSync(join(FIXTURES, "read-only-commands.txt"), "utf8").trim().split("\n");

/** No word names the network, or a place outside the scratch folder. */
const oneOf = (words) => fc.constantFrom(...words.trim().split(/\s*¦\s*/));
const PROGRAMS =
  oneOf(String.raw`cat ¦ echo ¦ printf ¦ ls ¦ sed ¦ sed -n ¦ awk ¦ sort ¦ uniq ¦ find . ¦ find ¦ grep ¦ rg ¦ xxd ¦ tree ¦ file
  ¦ base64 ¦ git diff ¦ git log ¦ git show ¦ git branch ¦ git tag ¦ git stash ¦ git config ¦ git grep ¦ git ¦ git reflog ¦ git remote ¦ git symbolic-ref
  ¦ git clean -n ¦ git apply --check ¦ git notes ¦ git hash-object ¦ gzip -c ¦ tar tf ¦ shuf ¦ iconv ¦ date ¦ sed -E
  ¦ git submodule ¦ test ¦ read ¦ read -r ¦ set ¦ cd ¦ true ¦ touch ¦ tee ¦ rm ¦ cp ¦ diff ¦ jq ¦ tail ¦ env ¦ command ¦ exec ¦ export ¦ eval ¦ trap ¦ bash -c ¦ $v ¦ t\ouch ¦ "cat"`);
const WORDS =
  oneOf(String.raw`README.md ¦ out ¦ src ¦ src/a.ts ¦ * ¦ ?* ¦ -* ¦ -- ¦ - ¦ -o ¦ -oout ¦ -uo ¦ --output ¦ --output=out ¦ --outp=out ¦ -i ¦ -ni ¦ --in-place ¦ -e ¦ -f
  ¦ -n ¦ -r ¦ -v ¦ -C ¦ -d ¦ -D ¦ -m ¦ -l ¦ -a ¦ -s ¦ -c ¦ -delete ¦ -fprint ¦ -name ¦ -exec touch out \; ¦ -exec ¦ {} ¦ + ¦ \; ¦ p ¦ 1p ¦ 'w out' ¦ 's/a/b/w out' ¦ '1e touch out' ¦ '1{w out' ¦ 's|a|b|;W out'
  ¦ '{print}' ¦ '{print > "out"}' ¦ '{printf "x" | "tee out"}' ¦ 'BEGIN{system("touch out")}' ¦ 'touch out' ¦ $v ¦ "$v" ¦ $w ¦ {-o,out} ¦ -{i,n} ¦ $'\x2di' ¦ ""-o ¦ \-o
  ¦ 'a[$(touch out)]' ¦ v ¦ PATH ¦ %n ¦ HEAD ¦ user.name ¦ list ¦ --list ¦ --unset ¦ refs/heads/x ¦ -Otouch ¦ --pre ¦ '#' ¦ # ¦ $((v)) ¦ $[v]`);
const DECOR =
  oneOf(String.raw`@ ¦ @ ¦ @ ¦ @ ¦ @ > out ¦ @ 2>&1 ¦ @ >/dev/null ¦ @ &>out ¦ @ >&out ¦ @ <>out ¦ @ >|out ¦ @ < README.md ¦ @ <<< a ¦ @ >&2 ¦ @ 2>$v ¦ @ {v}>out
  ¦ v=-i @ ¦ v=-i; @ ¦ v='-o out'; @ ¦ v='a[$(touch out)]'; @ ¦ w=touch; @ ¦ IFS=,; @ ¦ IFS= @ ¦ LC_ALL=C @ ¦ PAGER='touch out' @ ¦ GIT_TRACE=$PWD/out @ ¦ BASH_ENV=run.sh @
  ¦ env @ ¦ env -S @ ¦ command @ ¦ timeout 2 @ ¦ nice @ ¦ nohup @ ¦ time @ ¦ xargs @ ¦ echo -oout | xargs @ ¦ ls | xargs -I{} @ ¦ builtin @ ¦ ! @ ¦ (@) ¦ { @; }
  ¦ echo $(@) ¦ echo "$(@)" ¦ cat <(@) ¦ : >(@) ¦ for v in *; do @; done ¦ for v in -i; do @; done ¦ if @; then ls; fi ¦ case a in a) @;; esac ¦ [[ $(@) ]] ¦ echo -i | while read v; do @; done
  ¦ find src -exec @ \; ¦ git ls-files | xargs @ ¦ find . | xargs @ ¦ v=out; @ ¦ for v in src/*; do @; done ¦ cd src; @ ¦ cd flags; @`);
const NOISE = fc.constantFrom(..."\"'`\\$(){}[]<>|&;#\n\t\r !*=~", "\\\n", "<<E\n", "\nE\n", "${v:-", "$((", "$'");

const simple = fc
  .tuple(PROGRAMS, fc.array(WORDS, { maxLength: 3 }))
  .map(([program, words]) => [program, ...words].join(" "));
const wrapped = fc
  .tuple(
    fc.oneof({ arbitrary: simple, weight: 4 }, fc.constantFrom(...EVERYDAY)),
    fc.array(DECOR, { maxLength: 2 }),
    fc.nat(11),
  )
  .map(([inner, layers, form]) => {
    const text = layers.reduce((each, layer) => layer.replace("@", () => each), inner);
    return [`echo \`${text}\``, `bash -c '${text.replaceAll("'", "'\\''")}'`, `cat <<E\n$(${text})\nE`][form] ?? text;
  });
const chained = fc
  .tuple(wrapped, fc.option(fc.tuple(oneOf("; ¦ && ¦ || ¦ |"), wrapped), { freq: 2 }))
  .map((parts) => parts.flat().join(" "));
const command = fc
  .tuple(chained, fc.array(fc.tuple(fc.noBias(fc.nat(200)), NOISE), { maxLength: 2 }), fc.boolean())
  .map(([text, noise, isClean]) =>
    isClean
      ? text
      : noise.reduce(
          (each, [at, piece]) => each.slice(0, at % each.length) + piece + each.slice(at % each.length),
          text,
        ),
  );

const FILES = {
  "README.md": "a\nb\n",
  "src/a.ts": "export const a = 1;\n",
  "src/b.ts": "",
  "data.csv": "n,v\na,1\n",
  "package.json": "{}",
  "run.sh": "touch out",
  ...Object.fromEntries(["-i", "-oout", "--output=out", "-delete", "p"].map((name) => [`flags/${name}`, "a\n"])),
};
const playground = () => new Project(undefined, FILES).commit().root;
const { project, caller } = new Team("minimal").as("checker").context;
/** No command is ever run here. */
const UNTOUCHED = playground();

/** Anything but a refusal is a crash, and fails the test. */
function isAllowed(text, root = UNTOUCHED) {
  try {
    const effects = effectsOf(project, { kind: "shell", command: text }, root);
    return !effects.unreadable && !assessOutsideTask(project.policy, caller, effects, { paused: false }).refusal;
  } catch (error) {
    throw new Error(`${JSON.stringify(text.slice(0, 200))}: ${error.stack}`);
  }
}

/** Each command gets a bash of its own. A shell starts them, since it forks far more cheaply than this process does. */
const RUN_EACH = `while IFS= read -rd '' text; do timeout -sKILL 0.5 bash -c "$text" < /dev/null &> /dev/null; echo; done`;

/** Runs the commands in turn, and returns the first that changes a file. */
async function firstToChange(root, commands) {
  // Git's index is a cache, which `git status` refreshes.
  const state = () =>
    readdirSync(root, { recursive: true })
      .filter((path) => ![".git", ".git/index"].includes(path) && !path.startsWith(".git/hooks"))
      .map((path) => `${path} ${lstatSync(join(root, path)).ctimeMs}`)
      .join("\n");
  const before = state();
  const shell = spawn("bash", ["--norc", "-c", RUN_EACH], {
    cwd: root,
    env: { ...ENV, HOME: root },
    stdio: ["pipe", "pipe", "ignore"],
  });
  onTestFinished(() => shell.kill());
  for (const text of commands) {
    shell.stdin.write(`${text}\nwait\0`);
    await once(shell.stdout, "data");
    if (state() !== before) return text;
  }
}

test("a read-only role may run every everyday command, and none changes a file", async () => {
  const root = playground();
  const writing = "sort -o out README.md";
  expect(EVERYDAY.length).toBeGreaterThan(100);
  expect(EVERYDAY.filter((text) => !isAllowed(text, root))).toEqual([]);
  expect(await firstToChange(root, EVERYDAY)).toBeUndefined();
  expect([isAllowed(writing, root), await firstToChange(root, [writing])]).toEqual([false, writing]);
});

test("nothing that a read-only role is allowed changes a file in real bash", { timeout: 600_000 }, async () => {
  const root = playground();
  const commands = new Set(fc.sample(command, { seed: SEED, numRuns: RUNS, unbiased: true }));
  const allowed = [...commands].filter((text) => isAllowed(text, root));
  expect(allowed.length).toBeGreaterThan(RUNS / 20);
  expect(await firstToChange(root, allowed)).toBeUndefined();
});

test("no noise crashes the guard", () => {
  const noise = fc.array(fc.oneof(NOISE, WORDS, PROGRAMS, fc.string({ unit: "binary", maxLength: 2 })), {
    maxLength: 30,
    size: "max",
  });
  const verdicts = fc.sample(noise, { seed: SEED, numRuns: RUNS }).map((pieces) => isAllowed(pieces.join("")));
  expect(new Set(verdicts)).toEqual(new Set([true, false]));
});

test.each([
  "(",
  "$(",
  "${v:-",
  "{a,b}",
  "`",
  "((",
  "[[ ",
  "{ ",
  "if a; then ",
  "cat <<E\n",
  "env ",
  "bash -c ",
  "cd a||",
  "a|",
  "\\",
  "*/",
  "sed -e/[ ",
  "[",
  "{",
  "a=",
  "> a ",
])("%j, repeated to the size limit, gets an answer", (piece) => {
  expect(isAllowed(`${piece.repeat(400_000 / piece.length)}\n> out`)).toBe(piece === "cat <<E\n");
});
