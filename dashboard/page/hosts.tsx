import type { VNode } from "preact";
import type { TargetHealth } from "../../canary/doctor.ts";
import type { Enforcer } from "../../compiler/target.ts";
import type { HostCard, HostsPage } from "../views/hosts.ts";
import { useParameter } from "./address.ts";
import { BuildNotice } from "./build-due.tsx";
import {
  Callout,
  Empty,
  Filter,
  LoadError,
  ParameterChoice,
  Prose,
  plural,
  Section,
  STATUS_TONES,
  Table,
  Tag,
  type Tone,
  useFilter,
  usePaged,
} from "./components.tsx";
import { isLive, reloadViews, useView } from "./data.ts";

const VERDICTS: Record<TargetHealth["enforcement"], [Tone, string]> = {
  on: ["good", "enforcement is on"],
  off: ["bad", "enforcement is OFF"],
  unknown: ["warn", "nothing wrong can be seen from here"],
  absent: ["plain", "the host is not on PATH"],
};

function Host({ title, target, mode, health, next, checks, cautions, sandbox }: HostCard): VNode {
  const [tone, verdict] = health
    ? VERDICTS[health.enforcement]
    : (["warn", "not checked, since the pack has errors"] as const);
  return (
    <article class={`card ${tone === "bad" ? "flawed bad" : ""}`} aria-label={target}>
      <b>
        {title} <Tag tone={tone}>{verdict}</Tag>
      </b>
      <small>{mode}</small>
      {health?.requirements.map(
        ({ id, met, problem, fix }) =>
          !met && (
            <Callout key={id} tone={met === null ? "warn" : "bad"}>
              <b>{met === null ? "Check:" : "To do:"}</b> <Prose text={`${problem} ${fix}`} />
            </Callout>
          ),
      )}
      {cautions.map((text) => (
        <Callout key={text} tone="warn">
          <b>Check:</b> <Prose text={text} />
        </Callout>
      ))}
      {health && (
        <p>
          <Tag tone={STATUS_TONES[health.receipt.status]}>receipt {health.receipt.status}</Tag>{" "}
          <Prose text={health.receipt.reason?.replace(/; run `rolepack verify`$/, "") ?? ""} />
        </p>
      )}
      {sandbox.length > 0 && (
        <details>
          <summary>Its sandbox in chats</summary>
          <small class="said">{sandbox.join("\n")}</small>
        </details>
      )}
      {checks.length > 0 && <small>Passed on the real host: {checks.join(", ")}.</small>}
      {next && (
        <p>
          <b>Next step:</b> <Prose text={next} />
        </p>
      )}
    </article>
  );
}

/** A rule is green only where `doctor` finds enforcement on. */
function Cell({ enforcer, health }: { enforcer: Enforcer | undefined; health: TargetHealth | undefined }): VNode {
  const state = health?.enforcement;
  if (enforcer === "prompt") return <Tag tone="warn">prompt only</Tag>;
  if (state === "on") return <Tag tone="good">{enforcer}</Tag>;
  // A build that is merely out of date may still be enforced, so nothing is claimed of its rules either way.
  const isBroken =
    health?.receipt.status === "failed" || health?.requirements.some(({ id, met }) => met === false && id !== "built");
  return state === "off" && isBroken && enforcer === "shim" ? (
    <Tag tone="bad">shim, off</Tag>
  ) : (
    <Tag>{enforcer}, unconfirmed</Tag>
  );
}

export function HostsView(): VNode {
  const loaded = useView<HostsPage>("hosts");
  const matches = useFilter();
  const [kind] = useParameter("kind");
  const { hosts = [], rules = [], buildDue } = loaded.data ?? {};
  const matching = rules.filter(
    (rule) => (!kind || rule.kind === kind) && matches(rule.rule, Object.values(rule.enforcedBy)),
  );
  const [rows, more] = usePaged("rules", matching, 50);
  if (!loaded.data) return <LoadError loaded={loaded} />;
  const kinds = [...new Set(rules.map((rule) => rule.kind))].map((each): [string, string] => [each, each]);
  const again = isLive && (
    <button type="button" onClick={reloadViews}>
      Check again
    </button>
  );
  return (
    <>
      <LoadError loaded={loaded} />
      {buildDue && <BuildNotice {...buildDue} />}
      <Section title="Hosts" tools={again}>
        <div class="tiles">
          {hosts.map((host) => (
            <Host key={host.target} {...host} />
          ))}
        </div>
      </Section>
      <Section
        title="Who enforces each rule"
        tools={
          <div class="buttons">
            <Filter label="Filter rules" hint={`Filter ${plural(rules.length, "rule")}`} />
            <ParameterChoice name="kind" label="Kind of rule" options={[["", "Every kind"], ...kinds]} />
          </div>
        }
      >
        <Empty>
          <b>host</b>: the host's own settings refuse the call. <b>shim</b>: rolepack's hook does. <b>prompt only</b>:
          the model is merely asked. A rule is green only on a host where enforcement is on.
        </Empty>
        <Table label="Rules by target" head={["Rule", ...hosts.map(({ title }) => title)]}>
          {rows.map(({ rule, enforcedBy }) => (
            <tr key={rule}>
              <th scope="row">{rule}</th>
              {hosts.map(({ target, health }) => (
                <td key={target}>
                  <Cell enforcer={enforcedBy[target]} health={health} />
                </td>
              ))}
            </tr>
          ))}
        </Table>
        {matching.length === 0 && <Empty>No rule matches.</Empty>}
        {more}
      </Section>
    </>
  );
}
