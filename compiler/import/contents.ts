/** Turns what a survey found into the files of a pack, and notes where each source went. */
import { stringify } from "yaml";
import { own } from "../../core/json.ts";
import { HUMAN_COMMANDS } from "../../core/names.ts";
import { relativeInside } from "../../core/paths.ts";
import type { FileOutput, Target } from "../target.ts";
import { adopterOf } from "./adoption.ts";
import { type Agent, readAgent } from "./agents.ts";
import { commandFrom } from "./commands.ts";
import type { Destination } from "./destination.ts";
import { claimDraft, type Draft, draftKey, filesOf, groupAlike } from "./drafts.ts";
import { textIn } from "./fields.ts";
import { ruleFrom, skillFrom } from "./guidance.ts";
import { mapTexts } from "./host-settings.ts";
import { Names } from "./names.ts";
import { graphIn, translateGraph, Untranslatable } from "./node-graph.ts";
import { activeOrganisation, readOrganisation } from "./organisation.ts";
import { PLUGIN_ROOT, withPluginRoot } from "./plugin-root.ts";
import { type ImportedSettings, importSettings } from "./settings.ts";
import type { Entry, Found, ImportContext, Kind } from "./source.ts";
import type { Survey } from "./sources.ts";
import { assembleTeam, type Team, wantedId, withoutCopies } from "./team.ts";
import { readWorkspaces } from "./workspaces.ts";

export interface Context extends ImportContext {
  destination: Destination;
}

export class Contents {
  /** With paths from the pack's folder. */
  readonly files: FileOutput[] = [];
  /** The project's own files that a build may now replace. */
  readonly taken: (Entry & { adopter: Target })[] = [];
  readonly settings: ImportedSettings;
  readonly team: Team;
  /** Skills, commands and workflows share one set of names, since each can be typed in a chat. */
  readonly chatNames: Names;
  readonly roleNames: Names;
  private readonly found: Found[];
  private readonly survey: Survey;
  private readonly context: Context;

  /** `reserved` are the names that hosts keep for their own agents. */
  constructor(survey: Survey, reserved: string[], context: Context) {
    const { destination, report } = context;
    const { ir } = destination;
    this.survey = survey;
    this.context = context;
    this.settings = importSettings(survey.settings, {
      ...context,
      base: survey.base,
      into: destination,
      builtIn: (path) => own(destination.manifest.shared, path)?.entries ?? [],
      known: { servers: ir?.mcp.map(({ name }) => name) ?? [], hasRule: destination.hasRule.bind(destination) },
    });
    this.found = [...survey.found.map((each) => this.withPluginRoot(each)), ...this.settings.found];
    const namesIn = (...lists: ({ name: string }[] | undefined)[]): string[] =>
      lists.flatMap((list = []) => list.map(({ name }) => name));
    this.chatNames = new Names([...HUMAN_COMMANDS, ...namesIn(ir?.skills, ir?.commands, ir?.workflows)], report);
    this.roleNames = new Names([...reserved, ...namesIn(ir?.roles)], report);
    for (const name of namesIn(ir?.skills)) this.chatNames.assume(name);
    for (const name of namesIn(ir?.roles)) this.roleNames.assume(name);
    this.addDrafts(new Names(["rolepack", ...namesIn(ir?.rules)], report));
    const hasWorkflows = this.addWorkflows();
    const input = { agents: this.newAgents(), names: this.roleNames, skills: this.chatNames, lead: ir?.lead };
    this.team = assembleTeam({ ...input, leadWorks: hasWorkflows }, report);
    for (const { file, sources } of this.team.roles) {
      this.files.push(file);
      for (const source of sources) this.take(source, file.path);
    }
  }

  private withPluginRoot(source: Found): Found {
    const { root, report } = this.context;
    if (!source.plugin) return source;
    const placed = (text: string): string => withPluginRoot(text, source, root);
    const { fields, body, name } = source.document;
    const [variable] = placed(body).match(PLUGIN_ROOT) ?? [];
    if (variable) report.add("import-dropped", name, { what: `The plugin's own folder, \`${variable}\`,` });
    return { ...source, document: { ...source.document, fields: mapTexts(fields, placed), body: placed(body) } };
  }

  private ofKind(kind: Kind): Found[] {
    return this.found.filter((each) => each.kind === kind);
  }

  private adopterOf(entry: Entry): Target | undefined {
    const { root, targets } = this.context;
    return relativeInside(root, this.survey.base) === "" ? adopterOf(entry, targets) : undefined;
  }

  private take(entry: Entry, inPack: string): void {
    const adopter = this.adopterOf(entry);
    if (adopter) this.taken.push({ ...entry, adopter });
    this.context.ledger.imported(entry.shown, this.context.destination.pathOf(inPack));
  }

  /** A host's own file that no import has seen may have other limits than the pack's copy, so it is never taken for that. */
  private knownAs(kind: Draft["kind"] | "role", wanted: string, body: string, sources: Entry[]): string | undefined {
    const { destination, ledger } = this.context;
    const isUnseen = sources.some((source) => this.adopterOf(source) && !destination.wasTaken(source.shown));
    const id = isUnseen ? undefined : destination.holding(kind, wanted, body);
    for (const { shown } of id === undefined ? [] : sources) ledger.left(shown, "known");
    return id;
  }

  private addDrafts(ruleNames: Names): void {
    const { targets, report } = this.context;
    const rules = this.ofKind("rule").map((source) => ruleFrom(source, report));
    // People type a command's name, and never that of a rule that became a skill.
    const drafts = [
      ...this.ofKind("skill").map((source) => skillFrom(source, this.survey.assets.get(source.path) ?? [], report)),
      ...this.ofKind("command").map((source) => commandFrom(source, targets, report)),
      ...rules,
    ];
    for (const alike of groupAlike(drafts, draftKey)) {
      const [first] = alike;
      const sources = alike.flatMap(({ source, assets }) => [source, ...assets.map(({ entry }) => entry)]);
      if (this.knownAs(first.kind, first.wanted, first.body, sources)) continue;
      const isBesideSkill = first.kind === "command" && this.chatNames.find(first.wanted) !== undefined;
      const id = claimDraft(first, first.kind === "rule" ? ruleNames : this.chatNames, isBesideSkill);
      const files = filesOf(id, alike);
      this.files.push(...files);
      for (const { source, assets } of alike) {
        this.take(source, (files[0] as FileOutput).path);
        for (const { entry, path } of assets) this.take(entry, `skills/${id}/${path}`);
      }
    }
  }

  private addWorkflows(): boolean {
    const { destination, ledger, report } = this.context;
    const nameOf = ({ document }: Found): string => textIn(graphIn(document.fields)?.name) ?? document.stem;
    const workflows = new Names([], report);
    const named = this.ofKind("workflow").flatMap((source) => {
      const isKnown = destination.ir?.workflows.some(({ name }) => name === nameOf(source));
      if (isKnown) ledger.left(source.shown, "known");
      const id = isKnown ? undefined : this.chatNames.claim(nameOf(source), source.document, { isHidden: true });
      workflows.alias(nameOf(source), id ?? nameOf(source));
      return id ? { source, path: `workflows/${id}.yaml` } : [];
    });
    for (const { source, path } of named) {
      const { document } = source;
      try {
        const workflow = translateGraph(document.fields, { skills: this.chatNames, workflows }, (key, what) =>
          report.add("import-dropped", document.at(key), { what }),
        );
        this.files.push({ path, content: stringify(workflow, { lineWidth: 0 }) });
        this.take(source, path);
      } catch (error) {
        if (!(error instanceof Untranslatable)) throw error;
        report.add("import-skipped", document.at("workflow.nodes"), { reason: error.message });
      }
    }
    return this.files.some(({ path }) => path.startsWith("workflows/"));
  }

  private newAgents(): Agent[] {
    const { targets, ledger, report } = this.context;
    const { base, workspaces } = this.survey;
    const skills = this.ofKind("skill").map(({ name }) => name);
    const agents = [
      ...activeOrganisation(this.ofKind("organisation"), ledger).flatMap((each) =>
        readOrganisation(each, base, report),
      ),
      ...readWorkspaces(workspaces, skills, { ...this.context, base }),
      ...this.ofKind("agent").flatMap((source) => readAgent(source, targets, report) ?? []),
    ];
    return withoutCopies(agents).filter((agent) => !this.knownAs("role", wantedId(agent), agent.body, agent.sources));
  }
}
