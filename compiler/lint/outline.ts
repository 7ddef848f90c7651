/** The headings and links of a Markdown text. markdown-it takes time in proportion to the text, whatever is in it. */
import markdownIt, { type Env, type Token } from "markdown-it";
import { lastAtOrBefore, lineStartsOf } from "../load/lines.ts";

export interface Link {
  url: string;
  /** Where its `[` or `![` stands in the text. */
  offset: number;
}

const parser = markdownIt("commonmark").disable("strip_references");
// Addresses are wanted as they were written, and nothing is rendered.
parser.normalizeLink = (url) => url;
parser.validateLink = () => true;

/** The parser keeps a block's lines, but not where in the block a link starts. */
const startsInBlock = new WeakMap<Token, number>();
parser.inline.State = class extends parser.inline.State {
  override push(type: string, tag: string, nesting: Token["nesting"]): Token {
    const token = super.push(type, tag, nesting);
    if (type === "link_open") startsInBlock.set(token, this.pos - "[".length);
    if (type === "image") startsInBlock.set(token, this.pos);
    return token;
  }
};

function plainText({ type, content, children }: Token): string {
  return type === "softbreak" ? "\n" : (children?.map(plainText).join("") ?? content);
}

/** A block's content is its lines without their indentation, bullets and other marks. */
function linksIn({ content, children, map }: Token, text: string, lineStarts: number[]): Link[] {
  // A link that names a definition is checked there.
  const links = children?.filter((token) => startsInBlock.has(token) && !token.meta?.label) ?? [];
  const blockStarts = links.length > 0 ? lineStartsOf(content) : [];
  const shifts = blockStarts.map((start, index) => {
    const line = content.slice(start, blockStarts[index + 1]);
    const inText = lineStarts[(map?.[0] ?? 0) + index] ?? 0;
    // No mark holds a bracket, so the line's first one is the same in both.
    const bracket = line.indexOf("[");
    return bracket < 0 ? 0 : text.indexOf("[", inText) - start - bracket;
  });
  return links.map((token) => {
    const start = startsInBlock.get(token) ?? 0;
    const url = String(token.attrGet("href") ?? token.attrGet("src"));
    return { url, offset: start + (shifts[lastAtOrBefore(blockStarts, start)] ?? 0) };
  });
}

export function outlineOf(text: string): { headings: string[]; links: Link[] } {
  const env: Env = {};
  const tokens = parser.parse(text, env);
  const lineStarts = lineStartsOf(text);
  const unreported = new Map(Object.entries(env.references ?? {}));
  const definedBy = ({ meta, map }: Token): Link[] => {
    const url = unreported.get(String(meta?.label))?.href;
    // Only a label's first definition counts.
    unreported.delete(String(meta?.label));
    return url === undefined ? [] : [{ url, offset: text.indexOf("[", lineStarts[map?.[0] ?? 0]) }];
  };
  return {
    headings: tokens.filter((_token, index) => tokens[index - 1]?.type === "heading_open").map(plainText),
    links: tokens.flatMap((token) =>
      token.type === "reference_definition" ? definedBy(token) : linksIn(token, text, lineStarts),
    ),
  };
}
