const SECRET_NAME = "(?:token|secret|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key|credentials?|auth|otp)";
const VALUE = `(?:"[^"]*"|'[^']*'|(?!<<<)[^\\s&;|'"]+)`;

/** What a variable that holds a credential is usually called. */
const SECRET_VARIABLE =
  "\\b(?:[A-Z0-9]+_)*[A-Z]*(?:KEY|TOKEN|SECRET|PASS|PASSWORD|PASSPHRASE|PWD|DSN|CREDS|COOKIE|WEBHOOK)(?:_[A-Z0-9]+)*";
/** The rest of one simple command, up to a flag. */
const UP_TO = "\\b[^\\n;&|]{0,300}?\\s";

/** The short flags by which programs take a credential. */
const SECRET_FLAGS: [programs: string, flags: string][] = [
  ["twine|sshpass|login|mysql\\w*|mariadb\\S*|mongo\\w*|cypher-shell|7z|altool|notarytool|ovsx|vsce|influx", "p"],
  ["nuget|choco|gem|luarocks|mix", "k|ApiKey|sk|-key"],
  ["vercel|now|codecov|snyk|surge|doctl|fly|flyctl|npm-cli-login", "t"],
  ["redis-cli|valkey-cli|netlify", "a"],
  ["secret set|variable set", "b|-body"],
  ["sqlcmd|bcp|zip|unzip|mosquitto_\\w+", "P"],
  ["ldap\\w+|security", "w"],
];

/** These read a credential from their input. */
const READS_SECRET =
  "(?:--password-stdin|--with-token|-stdin\\b|\\blogin\\b|\\bsecrets? (?:set|put|create)|\\bpasswd\\b|\\bchpasswd\\b|sudo -S|--passphrase-fd)";

/** Each pattern's first group is the label that stays. */
const SECRETS = [
  /(:\/\/)[^\s/@]{1,512}(?=@)/g,
  new RegExp(`(${SECRET_NAME}=)${VALUE}`, "gi"),
  new RegExp(`(--[\\w-]{0,32}${SECRET_NAME} +)(?!-)${VALUE}`, "gi"),
  new RegExp(`(${SECRET_VARIABLE}=)${VALUE}`, "g"),
  ...SECRET_FLAGS.map(
    ([programs, flags]) => new RegExp(`(\\b(?:${programs})${UP_TO}-(?:${flags})[ =]?)(?!-)${VALUE}`, "g"),
  ),
  new RegExp(`(\\b(?:echo|printf|Write-Output) +)[^\\n|;&]{1,2000}?(?= *\\|[^\\n|;&]{0,300}${READS_SECRET})`, "g"),
  new RegExp(`(${READS_SECRET}[^\\n|;&]{0,300}<<< *)${VALUE}`, "g"),
  new RegExp(
    `(\\b(?:config|configure) +(?:set +)?\\S{0,200}(?:${SECRET_NAME}|pypi-token\\S{0,50})\\w{0,20} +)(?!-)${VALUE}`,
    "gi",
  ),
  // PowerShell's assignments and hash tables, its parameters, and a string at the head of a pipeline.
  new RegExp(`((?:${SECRET_NAME}|authorization)['"]? *= *)(?:"[^"]*"|'[^']*')`, "gi"),
  new RegExp(`(\\s-[a-z]{0,32}${SECRET_NAME}[ :]+)(?![-$(])${VALUE}`, "gi"),
  new RegExp(`((?:^|[\\n;({]) *)(?:"[^"]{0,2000}"|'[^']{0,2000}')(?= *\\|[^\\n|;&]{0,300}${READS_SECRET})`, "g"),
  new RegExp(`(ConvertTo-SecureString +(?:-String +)?)(?!-)${VALUE}`, "gi"),
  /(\s(?:-u|--user) +['"]?[^\s:]{1,128}:)[^\s'"]+/g,
  /((?:authorization|x-api-key|private-token): *(?:(?:bearer|basic|token) +)?)[^\s'"]+/gi,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|npm_(?!config|package|lifecycle)|sk-|xox[abprs]-|[rs]k_(?:live|test)_|pypi-|hf_|AKIA|AIza)[\w-]{16,}/g,
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[^-]*/g,
];

/** Masks the usual shapes of credentials in text that is about to be journalled. */
export function redact(text: string): string {
  return SECRETS.reduce((masked, pattern) => masked.replace(pattern, "$1***"), text);
}

/** Variables whose values say what a command will do, and open nothing. */
const PLAIN_VARIABLE =
  /(?:^|_)(?:ENV|ENVIRONMENT|STAGE|PROFILE|REGION|PROJECT|WORKSPACE|NAMESPACE|CONTEXT|BRANCH|TAG|VERSION|DIR|PATH|HOME|HOST|PORT|CI|DEBUG|FORCE|SKIP|HUSKY|KUBECONFIG|LANG|TZ)$/i;
const ASSIGNMENT = new RegExp(`((?:^|[\\s;&|(])([A-Za-z_]*[A-Z]\\w*)=)(${VALUE})`, "g");
const POWERSHELL_ASSIGNMENT = /(\$env:(\w+) *= *)("[^"]*"|'[^']*')/gi;
/** Letters of both cases and digits, with no dot or slash, are hardly a name or a path. */
const RANDOM_WORD = /(?<![\w./-])(?=[\w+-]*[a-z])(?=[\w+-]*[A-Z])(?=[\w+-]*\d)[A-Za-z0-9][\w+-]{19,}={0,2}(?![\w./-])/g;

/** A value is shown if the human needs it to know what the command does: it is a command itself, or the command uses it. */
function isPlainAssignment(command: string, name: string, value: string): boolean {
  return (
    PLAIN_VARIABLE.test(name) ||
    /^(?:[01]|true|false)$|\$\(|`/.test(value) ||
    new RegExp(`\\$\\{?${name}\\b`).test(command)
  );
}

/** In a command, any other variable's value and any random word is taken for a credential too. */
export function redactCommand(command: string): string {
  return redact(command)
    .replace(ASSIGNMENT, (whole, label: string, name: string, value: string) =>
      isPlainAssignment(command, name, value) ? whole : `${label}***`,
    )
    .replace(POWERSHELL_ASSIGNMENT, (whole, label: string, name: string, value: string) =>
      isPlainAssignment(command.replace(whole, "").replace(/\$env:/gi, "$"), name, value.slice(1, -1))
        ? whole
        : `${label}***`,
    )
    .replace(RANDOM_WORD, (word) => (word.split(/[_-]/).some(({ length }) => length >= 14) ? "***" : word));
}
