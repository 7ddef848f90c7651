import type { VNode } from "preact";
import { duration } from "../../core/duration.ts";
import { DAY, PERIODS, periodNamed } from "../views/periods.ts";
import type { ReportPage } from "../views/report.ts";
import { useParameter } from "./address.ts";
import { Callout, Empty, LoadError, Prose, Section, Table } from "./components.tsx";
import { SECOND, useView } from "./data.ts";

/** More rules than this could not be told apart by colour, so the rest share one. */
const COLOURS = 6;
const LABELS = 7;
const STATUSES = ["approved", "rejected", "answered", "pending", "void"] as const;

type Series = { rule: string; bars: number[]; colour: number };

function seriesOf({ rules, starts }: ReportPage, only: string): Series[] {
  const all = rules.map(({ rule, bars }, index) => ({ rule, bars, colour: Math.min(index, COLOURS) }));
  if (all.some(({ rule }) => rule === only)) return all.filter(({ rule }) => rule === only);
  const rest = all.slice(COLOURS);
  const bars = starts.map((_start, bar) => rest.reduce((sum, each) => sum + (each.bars[bar] ?? 0), 0));
  return rest.length > 0 ? [...all.slice(0, COLOURS), { rule: "other rules", bars, colour: COLOURS }] : all;
}

function Chart({ series, starts, isHourly }: { series: Series[]; starts: number[]; isHourly: boolean }): VNode {
  const totals = starts.map((_start, bar) => series.reduce((sum, { bars }) => sum + (bars[bar] ?? 0), 0));
  const tallest = Math.max(1, ...totals);
  const format = isHourly
    ? ({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const)
    : ({ month: "short", day: "numeric" } as const);
  const every = Math.ceil(starts.length / LABELS);
  return (
    <figure class="card">
      <figcaption>Refusals by rule over time</figcaption>
      <ol class="plain-list bars">
        {starts.map((start, bar) => {
          // Noon is on the same day whether or not the clocks have changed since.
          const label = new Date(isHourly ? start : start + DAY / 2).toLocaleString([], format);
          const parts = series.filter(({ bars }) => bars[bar]);
          const told = `From ${label}: ${parts.map(({ rule, bars }) => `${rule} ${bars[bar]}`).join(", ") || "none"}`;
          return (
            <li key={bar} title={told}>
              <span class="unseen">{told}</span>
              <div class="stack" aria-hidden="true">
                {parts.map(({ rule, bars, colour }) => (
                  <div
                    key={rule}
                    class={`colour-${colour}`}
                    style={{ height: `${(88 * (bars[bar] ?? 0)) / tallest}%` }}
                  />
                ))}
                <small>{totals[bar] || ""}</small>
              </div>
              <small class="bar-label" aria-hidden="true">
                {(starts.length - 1 - bar) % every === 0 && label}
              </small>
            </li>
          );
        })}
      </ol>
      <div class="tags">
        {series.map(({ rule, colour }) => (
          <small key={rule} class="legend">
            <span class={`swatch colour-${colour}`} /> {rule}
          </small>
        ))}
      </div>
    </figure>
  );
}

function Figures({
  title,
  head,
  rows,
  none,
}: {
  title: string;
  head: string[];
  rows: (string | number)[][];
  none: string;
}): VNode {
  return (
    <Section title={title}>
      {rows.length === 0 ? (
        <Empty>{none}</Empty>
      ) : (
        <Table label={`Table of ${title.toLowerCase()}`} head={head}>
          {rows.map(([name, ...cells]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {cells.map((cell, index) => (
                <td key={index}>{cell}</td>
              ))}
            </tr>
          ))}
        </Table>
      )}
    </Section>
  );
}

export function ReportView(): VNode {
  const [since, setSince] = useParameter("since");
  const [only, setOnly] = useParameter("rule");
  const period = periodNamed(since);
  const loaded = useView<ReportPage>(`report?since=${period}`, 30 * SECOND);
  if (!loaded.data) return <LoadError loaded={loaded} />;
  const { rules, approvals, rework, tokens, damaged, starts } = loaded.data;
  const barMs = (starts[1] as number) - (starts[0] as number);
  const periods = (
    <div class="buttons">
      {Object.entries(PERIODS).map(([name, { label }]) => (
        <button key={name} type="button" aria-pressed={name === period} onClick={() => setSince(name)}>
          {label}
        </button>
      ))}
    </div>
  );
  const wait = (ms: number | undefined): string => (ms === undefined ? "" : duration(ms));
  return (
    <>
      <LoadError loaded={loaded} />
      {damaged.length > 0 && (
        <Callout tone="bad">These journals are damaged, and counted only in part: {damaged.join(", ")}.</Callout>
      )}
      <Section title="Stopped calls" tools={periods}>
        {rules.length === 0 ? (
          <Empty>No call was stopped in this period.</Empty>
        ) : (
          <>
            <Chart series={seriesOf(loaded.data, only)} starts={starts} isHourly={barMs < DAY} />
            <Table label="Stopped calls by rule" head={["Rule", "Calls", "By role", "Let through by enforce: warn"]}>
              {rules.map(({ rule, count, roles, wouldRefuse, meaning }) => (
                <tr key={rule}>
                  <th scope="row">
                    <button
                      type="button"
                      class="quiet"
                      title="Chart only this rule"
                      aria-pressed={only === rule}
                      onClick={() => setOnly(only === rule ? "" : rule)}
                    >
                      {rule}
                    </button>
                    <small>
                      <Prose text={meaning} />
                    </small>
                  </th>
                  <td>{count}</td>
                  <td>
                    {Object.entries(roles)
                      .map((pair) => pair.join(" "))
                      .join(", ")}
                  </td>
                  <td>{wouldRefuse}</td>
                </tr>
              ))}
            </Table>
          </>
        )}
      </Section>
      <Figures
        title="Requests to you"
        head={["Gate or kind", "Asked", "Answers", "Median wait", "Longest wait"]}
        rows={approvals.map((each) => [
          each.rule,
          each.count,
          STATUSES.flatMap((status) => (each[status] > 0 ? `${each[status]} ${status}` : [])).join(", "),
          wait(each.medianWaitMs),
          wait(each.longestWaitMs),
        ])}
        none="Nothing was asked of you."
      />
      <div class="halves">
        <Figures
          title="Steps done again"
          head={["Step", "Times"]}
          rows={rework.map(({ step, count }) => [step, count])}
          none="No step was done again."
        />
        <Figures
          title="Tokens"
          head={["Role", "In", "Out"]}
          rows={tokens.map(({ role, input, output }) => [
            role,
            input?.toLocaleString() ?? "unknown",
            output?.toLocaleString() ?? "unknown",
          ])}
          none="No host reported its tokens."
        />
      </div>
    </>
  );
}
