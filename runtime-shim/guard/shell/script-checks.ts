/** Whether a script in a tool's own language only prints. */

function sedPart(delimiter: string): string {
  const bracket = String.raw`\[(?!\^?\])(?:\[:\w+:\]|[^\][\n${delimiter}])+\]`;
  return String.raw`(?:\\.|${bracket}|[^\\[\n${delimiter}])*[${delimiter}]`;
}

let sedCommand: RegExp | undefined;

function sedCommandPattern(): RegExp {
  const address = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/${sedPart("/")}I?|\\\|${sedPart("|")})`;
  const substitutions = [..."/|#,@:!%"].map(
    (each) => String.raw`s[${each}]${sedPart(each)}${sedPart(each)}[gIiMmp\d]*`,
  );
  const command = `(?:[pdq=nNPDgGhHxlzQF]|[:btT]\\w+(?=;|$)|${substitutions.join("|")}|y/${sedPart("/")}${sedPart("/")})`;
  return new RegExp(String.raw`[\s;]*(?:${address}(?:, *${address})? *)?!?(?:[{}]|${command}(?=[\s;}]|$))`, "gy");
}

export function sedOnlyPrints(script: string): boolean {
  if (/^\d+(?:,\d+)?p$/.test(script)) return true;
  sedCommand ??= sedCommandPattern();
  return /^[\s;]*$/.test(script.replace(sedCommand, ""));
}

/** A string, a slash that surely opens a regular expression, one that surely divides, or else the unclear rest. */
const AWK_TOKEN =
  /"(?:\\.|[^"\\\n])*"|(?<=(?:^|[~(,&|!{};]) *)\/(?:\\.|\[(?!\^?\])[^\][\\/\n]+\]|[^\\/[\n])+\/|(?<=(?:\$\d+|\bN[RF]) *)\/|([/#][\s\S]*)/g;

/** Awk writes by `system`, by a pipe, or by a `>` in a print statement. */
export function awkOnlyPrints(script: string): boolean {
  if (/system|@[a-z_]|\\\n/i.test(script) || (script.includes("getline") && script.includes("|"))) return false;
  const start = script.indexOf("print");
  if (start < 0 || !/[>|]/.test(script.slice(start))) return true;
  // A slash may open a regular expression, in which a quote or a brace means nothing. So may a comment.
  const code = script.replace(AWK_TOKEN, (text, unclear) => (unclear ? text : '""'));
  return [...code.matchAll(/print/g)].every(({ index }) => {
    const statement = /^[^;}/#]*(?:[/#][\s\S]*)?/.exec(code.slice(index))?.[0] ?? "";
    // Inside parentheses, `>` compares.
    return !/[>|]/.test(/[/#]/.test(statement) ? statement : statement.replace(/\([^()]*\)/g, ""));
  });
}

/** Only the two forms in which Perl stands in for grep and sed. A pattern can hold code too. */
export function perlOnlyPrints(script: string): boolean {
  const part = String.raw`(?:\\.|[^\\/])*/`;
  const form = new RegExp(String.raw`^\s*(?:print(?: \$\d)? (?:if|unless) /${part}i?|s/${part}${part}[gi]*);?\s*$`);
  return form.test(script) && !/[?*$@]\{|[$@]\W*\w*[[{]/.test(script);
}

/** One or more statements that only query, or dot commands that only show. */
export function sqlOnlyQueries(text: string): boolean {
  if (/^\.(?:tables|schema|indexes|databases|dump)(?: [\w%"']+)?$/.test(text.trim())) return true;
  const statements = text.split(";").filter((each) => each.trim() !== "");
  return (
    !/writefile|load_extension|edit\s*\(|\n\s*\./i.test(text) &&
    statements.every((each) =>
      /^\s*(?:select\b|explain\b|with\b(?![\s\S]*\b(?:insert|update|delete|replace)\b)|pragma (?:table_x?info|index_list|index_info|foreign_key_list)\()/i.test(
        each,
      ),
    )
  );
}
