/** What a failed request to a model API means. */
import { APICallError } from "ai";

/** `limited` and `outage` pass by themselves, `broken` may, `final` will not, and `overflow` needs a shorter request. */
type FailureKind = "limited" | "outage" | "broken" | "final" | "overflow";

/** No provider has a status of its own for this, so it is known by the wording. */
const TOO_LONG =
  /context[ _](?:length|window|size|limit)|(?:prompt|input) is too long|input token count|maximum prompt length|request_too_large/i;
const OUT_OF_CREDIT = /insufficient_quota/;
/** An error inside a stream has no status. */
const OVERLOADED = /overloaded|unavailable|rate.?limit|server_error|api_error/i;

function statusOf(error: unknown): number | undefined {
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  return status !== undefined && status >= 300 ? status : undefined;
}

function isUnreachable(error: unknown): boolean {
  return APICallError.isInstance(error) && error.statusCode === undefined;
}

/** Whether the provider turned the request down or never got it, so that it used no tokens. */
export function isRejection(error: unknown): boolean {
  return statusOf(error) !== undefined || isUnreachable(error);
}

function textOf(error: unknown): string {
  return error instanceof Error ? error.message : typeof error === "string" ? error : JSON.stringify(error);
}

export function kindOf(error: unknown): FailureKind {
  const status = statusOf(error);
  const said = `${textOf(error)} ${APICallError.isInstance(error) && status ? error.responseBody : ""}`;
  if (status === 429) return OUT_OF_CREDIT.test(said) ? "final" : "limited";
  if (status === 413 || TOO_LONG.test(said)) return "overflow";
  if (status !== undefined) return status >= 500 || status === 408 || status === 409 ? "outage" : "final";
  return isUnreachable(error) || OVERLOADED.test(said) ? "outage" : "broken";
}

export function describeFailure(error: unknown): string {
  const status = statusOf(error);
  return `${status ? ` with status ${status}` : ""}: ${textOf(error)}`;
}

/** Gemini gives the delay in the body. The others give it in a header, as milliseconds, seconds or a date. */
export function retryDelayOf(error: unknown): number | undefined {
  if (!APICallError.isInstance(error)) return undefined;
  const { responseHeaders: headers = {}, responseBody = "" } = error;
  const after = headers["retry-after"] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  return [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after ?? "") - Date.now()].find(
    Number.isFinite,
  );
}
