/** An amount of tokens as people type it: `500000`, `500,000`, `500k` or `1.5M`. */
export const TOKEN_AMOUNT =
  /^(?:([1-9]\d{0,11}|[1-9]\d{0,2}(?:[,_]\d{3}){1,3})|((?=[\d.]*[1-9])\d{1,6}(?:\.\d{1,3})?) ?([kKmM]))$/;

export function parseTokens(given: string | number): number | undefined {
  const [matched, whole, scaled, unit = ""] = TOKEN_AMOUNT.exec(String(given).trim()) ?? [];
  if (matched === undefined) return undefined;
  return whole ? Number(whole.replace(/\D/g, "")) : Math.round(Number(scaled) * (/k/i.test(unit) ? 1e3 : 1e6));
}

export function formatTokens(count: number): string {
  return count.toLocaleString("en-US");
}
