const SECRET_NAME = "(?:token|secret|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key|credentials?|auth|otp)";
const VALUE = `(?:"[^"]*"|'[^']*'|[^\\s&;|'"]+)`;

/** Each pattern's first group is the label that stays. */
const SECRETS = [
  /(:\/\/)[^\s/@]{1,512}(?=@)/g,
  new RegExp(`(${SECRET_NAME}=)${VALUE}`, "gi"),
  new RegExp(`(--[\\w-]{0,32}${SECRET_NAME} +)(?!-)${VALUE}`, "gi"),
  /(\s(?:-u|--user) +['"]?[^\s:]{1,128}:)[^\s'"]+/g,
  /((?:authorization|x-api-key|private-token): *(?:(?:bearer|basic|token) +)?)[^\s'"]+/gi,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|npm_(?!config|package|lifecycle)|sk-|xox[abprs]-|AKIA|AIza)[\w-]{16,}/g,
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[^-]*/g,
];

/** Masks the usual shapes of credentials in text that is about to be journalled. */
export function redact(text: string): string {
  return SECRETS.reduce((masked, pattern) => masked.replace(pattern, "$1***"), text);
}
