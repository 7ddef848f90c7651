import type { VNode } from "preact";
import type { HostsPage } from "../views/team.ts";
import { Empty, LoadError, Prose, Section, Table, Tag, usePaged } from "./components.tsx";
import { useView } from "./data.ts";

export function HostsView(): VNode {
  const loaded = useView<HostsPage>("hosts");
  const [rules, more] = usePaged(loaded.data?.rules ?? [], 100);
  if (!loaded.data) return <LoadError loaded={loaded} />;
  const { targets, receipts } = loaded.data;
  return (
    <>
      <Section title="Receipts">
        <div class="tiles">
          {receipts.map(({ target, status, reason, hostVersion, checks }) => (
            <article key={target} class="card" aria-label={target}>
              <b>
                {target} <Tag tone={status}>{status}</Tag>
              </b>
              <small>
                {[hostVersion, targets.find((each) => each.target === target)?.mode].filter(Boolean).join(" · ")}
              </small>
              {reason && (
                <p>
                  <Prose text={reason} />
                </p>
              )}
              <div class="steps">
                {checks.map(
                  ({ id, passed }) =>
                    passed !== null && (
                      <Tag key={id} tone={passed ? "done" : "failed"}>
                        {id}
                        {passed ? "" : " failed"}
                      </Tag>
                    ),
                )}
              </div>
            </article>
          ))}
        </div>
      </Section>
      <Section title="Who enforces each rule">
        <Empty>
          <Tag tone="host">host</Tag> and <Tag tone="shim">shim</Tag> refuse a call. <Tag tone="prompt">prompt</Tag>{" "}
          only asks the model.
        </Empty>
        <Table label="Rules by target" head={["Rule", ...targets.map(({ target }) => target)]}>
          {rules.map(({ rule, enforcedBy }) => (
            <tr key={rule}>
              <th scope="row">{rule}</th>
              {targets.map(({ target }) => (
                <td key={target}>
                  <Tag tone={enforcedBy[target]}>{enforcedBy[target]}</Tag>
                </td>
              ))}
            </tr>
          ))}
        </Table>
        {more}
      </Section>
    </>
  );
}
