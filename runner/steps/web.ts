/** Fetches a page for a role on a model API, once the guard has let the address through. */
import { lookup } from "node:dns";
import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { deadline } from "../processes.ts";
import { textOfHtml } from "./html.lazy.ts";

const FETCH_MS = 30_000;
const PAGE_BYTES = 5 << 20;
const MAX_REDIRECTS = 5;
const TEXT_TYPE = /^$|^text\/|json|xml|yaml|javascript/i;
const HEADERS = { accept: "text/markdown, text/html, */*", "user-agent": "rolepack" };

/** Where clouds hand a machine its own credentials. */
const METADATA = new BlockList();
METADATA.addSubnet("169.254.0.0", 16);
METADATA.addSubnet("fe80::", 10, "ipv6");
METADATA.addSubnet("fd00:ec2::", 32, "ipv6");
METADATA.addAddress("fd20:ce::254", "ipv6");
METADATA.addAddress("100.100.100.200");
METADATA.addAddress("168.63.129.16");
const OFF_LIMITS = "That is a link-local or cloud metadata address, which no role may fetch.";

export function isMetadataAddress(address: string): boolean {
  const family = isIP(address);
  return family !== 0 && METADATA.check(address, family === 6 ? "ipv6" : "ipv4");
}

/** The check is part of connecting, so a name cannot resolve to one address for it and to another afterwards. */
const checkedLookup: LookupFunction = (name, options, answer) =>
  lookup(name, options, (error, found, family) => {
    const addresses = error ? [] : typeof found === "string" ? [found] : found.map(({ address }) => address);
    answer(addresses.some(isMetadataAddress) ? new Error(OFF_LIMITS) : error, found, family);
  });

function request(url: URL, signal: AbortSignal): Promise<IncomingMessage> {
  if (url.protocol !== "http:" && url.protocol !== "https:") throw new Error("Give an http or https address.");
  if (isMetadataAddress(url.hostname.replace(/^\[|\]$/g, ""))) throw new Error(OFF_LIMITS);
  const get = url.protocol === "https:" ? getHttps : getHttp;
  return new Promise((resolve, reject) =>
    get(url, { signal, headers: HEADERS, lookup: checkedLookup, agent: false }, resolve).on("error", reject),
  );
}

async function textOf(response: IncomingMessage): Promise<string> {
  const type = response.headers["content-type"] ?? "";
  if (!TEXT_TYPE.test(type)) throw new Error(`That is no text, but ${type}.`);
  const decoder = new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1] ?? "utf-8");
  let text = "";
  for await (const chunk of response) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > PAGE_BYTES) throw new Error(`That page is larger than ${PAGE_BYTES >> 20} MB.`);
  }
  return /html/i.test(type) ? textOfHtml(text) : text;
}

async function follow(url: URL, signal: AbortSignal, redirects: number): Promise<string> {
  const response = await request(url, signal);
  const { statusCode: status = 0, headers } = response;
  try {
    if (status < 300) return await textOf(response);
    if (status >= 400 || !headers.location)
      throw new Error(`Status ${status}. ${(await textOf(response).catch(() => "")).slice(0, 500)}`.trim());
  } finally {
    response.destroy();
  }
  const next = new URL(headers.location, url);
  // The guard has judged this host and no other.
  if (next.hostname !== url.hostname) return `It redirects to ${next.href}. Fetch that if you want it.`;
  if (redirects === MAX_REDIRECTS) throw new Error("It redirects too often.");
  return follow(next, signal, redirects + 1);
}

export async function fetchPage(address: string, signal: AbortSignal): Promise<string> {
  // The guard reads the host from an address with two slashes, so no other spelling is fetched.
  if (!/^https?:\/\/\S+$/i.test(address) || !URL.canParse(address)) throw new Error("Give an http or https address.");
  const limit = deadline(signal, FETCH_MS, `The page did not come in ${FETCH_MS / 1000} s.`);
  try {
    return await follow(new URL(address), limit.signal, 0);
  } catch (error) {
    throw limit.signal.reason ?? error;
  } finally {
    limit.end();
  }
}
