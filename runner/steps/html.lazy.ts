import { convert } from "html-to-text";

const HTML_OPTIONS = {
  wordwrap: false as const,
  limits: { maxDepth: 200 },
  selectors: [
    ...["img", "svg", "noscript"].map((selector) => ({ selector, format: "skip" })),
    { selector: "table", format: "dataTable" },
  ],
};

export function textOfHtml(html: string): string {
  return convert(html, HTML_OPTIONS);
}
