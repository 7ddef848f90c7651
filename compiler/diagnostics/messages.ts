/** The one table of diagnostics. `{name}` marks a parameter. The reference page is generated from it. */

export type Severity = "error" | "warning";

const error = <Message extends string, Fix extends string>(message: Message, fix: Fix) =>
  ({ severity: "error", message, fix }) as const;
const warning = <Message extends string, Fix extends string>(message: Message, fix: Fix) =>
  ({ severity: "warning", message, fix }) as const;

/** These can be switched off in the config. */
const LINT_MESSAGES = {
  "trigger-input": warning(
    "This trigger {problem}, so it cannot start the workflow.",
    "Make its `input` fit, or give the input a `default`.",
  ),
  "check-undeclared": warning(
    "The config declares no check `{name}`, so this step is skipped.",
    "Add it under `checks` in the config, or use `check: all`.",
  ),
  "step-unreachable": warning("No path leads to the step `{id}`.", "Jump to it from another step, or remove it."),
  "produces-unwritable": error(
    "`{role}` cannot write `{glob}`, so the step could never be handed in.",
    "Widen the role's `tools` or `writes`, or change `produces`.",
  ),
  "reviewer-subordinate": warning(
    "The reviewer `{role}` reports to `{author}`, whose work it judges.",
    "Give the review to a role outside that chain.",
  ),
  "review-missing": warning(
    "A level {level} task needs an approving review, and this workflow has none.",
    "Add a step with `reviews`, or lower `level`.",
  ),
  "writes-open-shell": warning(
    "`{role}` has an open shell, through which any program can write outside its `writes`.",
    "Narrow the shell with `commands`, or use the host's sandbox.",
  ),
  "role-unstartable": warning(
    "Nobody can start `{role}`: no role that can be reached delegates to it, and it owns no step.",
    "Add it to a role's `delegates`, or remove it.",
  ),
  "command-built-in": warning(
    "`/{name}` is a built-in command of {hosts}, and one of the two would be lost.",
    "Rename it, or set `prefix` in the config.",
  ),
  "size-over-cap": warning(
    "{what} comes to about {size} {unit}, and {host} takes only {cap}.",
    "Shorten it, or move a part into a skill.",
  ),
  "mcp-unsupported": warning(
    "{host} cannot have the server `{name}` as it is written: {gap}.",
    "Describe the server in another way, or give that host an entry of your own.",
  ),
  "section-missing": warning(
    "The role has no heading `{heading}`, which the pack's `sections` asks for.",
    "Add the section.",
  ),
  "link-broken": warning("The link leads to `{path}`, which is not there.", "Correct the path, or remove the link."),
  "unicode-hidden": warning(
    "The text holds {count} invisible characters here ({first}), which a model reads and a reviewer does not.",
    "Remove them. `rolepack lint --fix` does.",
  ),
  "secret-pasted": warning(
    "This looks like {kind}, and a build would copy it into every host's files.",
    "Remove it, and revoke it if it was ever committed.",
  ),
} as const;

export const LINT_RULES = Object.keys(LINT_MESSAGES);

export const MESSAGES = {
  ...LINT_MESSAGES,
  "limit-exceeded": error("{what} is past the limit of {limit}.", "Split it, or make it smaller."),
  "config-missing": error(
    "There is no rolepack.config.yaml here or above.",
    "Run `rolepack init`, or `rolepack import FOLDER`.",
  ),
  "folder-missing": error("There is no such folder.", "Give the project's folder, or a folder inside it."),
  "disk-failed": error("A file could not be read or written ({reason}).", "Remove the cause, and do the same again."),
  "config-executable": error(
    "A config is data, so this file is never run.",
    "Write the same keys in rolepack.config.yaml.",
  ),
  "config-duplicate": error("{other} configures this project too.", "Keep one of the two."),
  "file-unreadable": error("The file cannot be read: {reason}.", "Save it as UTF-8 text of at most 1 MiB."),
  "file-outside-pack": error("This link leads outside the pack.", "Copy what it leads to into the pack."),
  "file-misplaced": error("A pack does not read this file, so what it says would be lost.", "Name it {expected}."),
  "syntax-invalid": error(
    "This is not valid YAML: {reason}.",
    "Check the indentation, and quote text that holds `: ` or starts with a symbol.",
  ),
  "front-matter-missing": error(
    "The file has no YAML front matter between two lines of `---`.",
    "Start it with `---`, `description: ...` and `---`.",
  ),
  "key-unknown": error("`{key}` is not a key here.", "{hint}"),
  "key-missing": error("`{key}` is missing.", "Add it."),
  "value-invalid": error("`{key}` {problem}.", "{hint}"),
  "name-invalid": error("`{name}` cannot name a {kind}.", "Use {allowed}."),
  "name-duplicate": error("The name `{name}` is already taken by {other}.", "Rename one of them."),
  "name-reserved": error("`{name}` is reserved by {owner}.", "Choose another name."),
  "pack-missing": error(
    "`{name}` is not a folder with a pack.yaml or a governance.yaml, a bundled pack or an installed package.",
    "Point to the pack's folder, as in `./team`.",
  ),
  "pack-cycle": error("The pack extends itself through `{name}`.", "Remove one `extends`."),
  "target-unknown": error("`{name}` is not a target.", "{hint}"),
  "target-field-owned": error(
    "`{key}` would change the role's limits on {target} behind the shim's back.",
    "Say it with the role's own keys.",
  ),
  "target-field-dropped": warning("`{key}` is not passed to {target}, which has no such field or value.", "Remove it."),
  "mcp-secret": error(
    "This value of the server `{name}` looks like a secret, and a build would copy it into every host's files.",
    "Put it in an environment variable, and name that here with a dollar sign and braces.",
  ),
  "tool-unknown": error("`{name}` is not a tool.", "{hint}"),
  "limit-without-tool": error(
    "`{key}` narrows `{tool}`, which the role does not have.",
    "Add `{tool}` to `tools`, or remove `{key}`.",
  ),
  "glob-invalid": error(
    "`{glob}` is not a path inside the project.",
    "Write it from the project's root, without `..`. In a gate, it may also start with `~/` or `/`.",
  ),
  "prefix-invalid": error(
    "`{prefix}` is not a plain command prefix.",
    "Give only the first words, as in `git push`: one command, with plain dashes and no operator or variable.",
  ),
  "role-unknown": error("There is no role `{name}`.", "{hint}"),
  "lead-has-manager": error("The lead `{name}` cannot report to anyone.", "Remove `reportsTo`."),
  "hierarchy-cycle": error(
    "These roles report to each other in a circle: {cycle}.",
    "Have one of them report to the lead.",
  ),
  "delegate-invalid": error("`{role}` cannot start {whom}.", "Remove it from `delegates`."),
  "skill-unknown": error("There is no skill `{name}`.", "{hint}"),
  "model-unknown": error("There is no model category `{name}`.", "{hint}"),
  "model-foreign": warning(
    "`{model}` is not a model that {target} can be given, so it is left out.",
    "Name one of that host's own models.",
  ),
  "workflow-unknown": error("There is no workflow `{name}`.", "{hint}"),
  "workflow-cycle": error("The workflow contains itself: {cycle}.", "Use a loop or a jump back instead."),
  "workflow-input": error("The workflow `{name}` {problem}.", "Make `with` match its `input`."),
  "step-kind": error(
    "The step `{id}` {problem}.",
    "Give it exactly one of: role or skill, run, check, if, each, while, parallel, workflow, approval, ask.",
  ),
  "step-key-misplaced": error("`{key}` has no meaning on {place}.", "Remove it, or make it a step of its own."),
  "step-unknown": error("There is no step `{name}` to go to or review.", "{hint}"),
  "check-unknown": error("There is no check `{name}`.", "{hint}"),
  "review-invalid": error(
    "`{id}` cannot review `{name}`, which {problem}.",
    "Review an earlier step in which a role does work.",
  ),
  "self-review": error("`{role}` would review its own work in `{name}`.", "Give the review to another role."),
  "run-interpolated": error(
    "A value cannot be written into a command.",
    "Pass it in `env`, and use it in the command as a variable.",
  ),
  "schema-invalid": error(
    "The JSON Schema of `{name}` is wrong: {reason}.",
    "Write it as in `name: { type: string }`.",
  ),
  "expression-invalid": error("The expression is wrong: {reason}.", "{hint}"),
  "gate-unknown": error("There is no gate `{name}`.", "{hint}"),
  "gate-empty": error(
    "The gate `{name}` holds nothing back.",
    "Give it `commands`, `reads`, `writes`, `web` or `tools`.",
  ),
  "gate-locked": error(
    "The gate `{name}` is locked by the pack `{pack}`, so it cannot be dropped or narrowed.",
    "Remove this, or have that pack changed.",
  ),
  "gate-without-checks": warning(
    "The config declares no checks, so `tree.checked` is always true.",
    "Add `checks` to the config, as in `checks: { test: npm test }`.",
  ),
  "grant-denied": error(
    "The gate `{name}` denies, so no approval can grant it.",
    "Remove `grants`, or make the gate ask.",
  ),
  "domain-invalid": error("`{domain}` is not a domain.", "Give a host alone, as in `example.com` or `*.example.com`."),
  "rule-unmatchable": error("`{entry}` can never match: {problem}.", "Correct it, or remove it."),
  "example-invalid": error(
    "The example cannot be tried: {problem}.",
    "Write a command, or a map such as { read: .env }.",
  ),
  "example-failed": error("The gate `{name}` {does} `{example}`.", "Correct the gate or the example."),
  "state-unknown": error("There is no state `{name}`.", "{hint}"),
  "lifecycle-invalid": error(
    "The state `{name}` {problem}.",
    "Lead the pack's edges from and to states in which work goes on.",
  ),
  "profile-overlap": error(
    "Level {level} is already staffed by the profile `{other}`.",
    "Give each level one profile.",
  ),
  "profile-short": warning(
    "`{role}` is not in the profile `{profile}`, which staffs this workflow's level.",
    "Add the role to the profile, or the lead will have to choose a wider one.",
  ),
  "signal-invalid": error(
    "`{signal}` is not a signal.",
    "Write words, with `(a|b)` for a choice, at most three `*` between words, and ` & ` between parts.",
  ),
  "rule-unenforced": error(
    "{count} rules are left to the prompt on {target}.",
    "See `rolepack explain`; drop the target, or build without --strict.",
  ),
  "output-foreign": error(
    "This file is in the way, and rolepack did not write it.",
    "Move it, set `prefix` in the config, or use --force, which backs it up.",
  ),
  "output-edited": error(
    "This generated file was edited by hand.",
    "Move the change into the pack, or use --force, which backs it up.",
  ),
  "output-entry": error(
    "rolepack cannot keep its entry at `{key}`: {problem}.",
    "Repair the file, or use --force, which backs it up.",
  ),
  "output-blocked": error("Nothing can be written here: {problem}.", "Replace the link or move what is in the way."),
  "output-conflict": error(
    "This file has a merge conflict in your own part of it.",
    "Resolve it, taking either side of rolepack's part, and run `rolepack build`.",
  ),
  "output-ignored": warning(
    "Git ignores this built file, so a teammate's checkout will lack it.",
    "Stop ignoring it (`git check-ignore -v` shows the rule), or have everybody run `rolepack build`.",
  ),
  "output-personal": warning(
    "This file holds one person's settings, but it is committed.",
    "Run `git rm --cached {path}`. Each teammate's `rolepack build` then writes their own.",
  ),
  "output-kept": warning(
    "A link leads to this file, so the build left it as it is, and the pack's changes do not reach it. Such files: {count}.",
    "To hand a file over to the build, delete it and build again. `kept` in .rolepack/imported.json lists them.",
  ),
  "mcp-own-entry": warning(
    "Your own entry for the server `{name}` differs from the config's, and the build left it as it is.",
    "Remove it from this file to use the config's.",
  ),
  "output-stale": error("A build would {change} this file.", "Run `rolepack build`."),
  "plugin-stale": error("Writing the plugin would {change} this file.", "Run `rolepack plugin` without --check."),
  "manifest-invalid": error(
    "The manifest cannot be read: {reason}.",
    "Restore it from git, or delete it and build with --force.",
  ),
  "install-blocked": error("Nothing was installed: {problem}.", "{fix}"),
  "scaffold-exists": error("This already exists, and is never overwritten.", "Move it, or work in another folder."),
  "import-empty": error(
    "No agent, skill, rule, command or workflow was found here.",
    "Name a project, a host's folder, or a folder of agent files.",
  ),
  "import-skipped": warning("The file was not imported: {reason}.", "If you need it, repair it and import again."),
  "import-invalid": error("The file was not imported: `{key}` is not text.", "Write it as a string, and import again."),
  "import-foreign-pack": error(
    "The pack is not this project's own, so nothing can be added to it.",
    "Make a pack that `extends` it, name that in the config, and import again.",
  ),
  "import-secret": warning(
    "The server `{name}` held a secret, for which the config names the variable `{variable}`.",
    "Set that variable, and revoke the secret if it was ever committed.",
  ),
  "import-renamed": warning("The name `{name}` was taken, so this is `{id}`.", "Rename its file in team/ if you like."),
  "import-dropped": warning(
    "{what} was not carried over.",
    "The pack grants less than the source did. Add what is needed in team/.",
  ),
  "import-host-only": warning(
    "{what} is kept for {target}, and has no effect on any other host.",
    "If it is a limit, say it with a role's own keys or a gate in team/.",
  ),
} as const;

export type DiagnosticCode = keyof typeof MESSAGES;

type ParametersIn<Text> = Text extends `${string}{${infer Name}}${infer Rest}`
  ? (Name extends ` ${string}` ? never : Name) | ParametersIn<Rest>
  : never;

export type ParametersOf<Code extends DiagnosticCode> = Record<
  ParametersIn<(typeof MESSAGES)[Code]["message" | "fix"]>,
  string | number
>;
