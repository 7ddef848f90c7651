/** The files that an MCP tool's arguments say it will change. What they do not say, a snapshot shows afterwards. */

const CHANGING =
  /(?:^|_)(?:write|edit|create|update|replace|append|insert|patch|apply|save|put|push|move|rename|copy|delete|remove|mkdir)(?:_|$)/;
const PATH_KEY =
  /(?:^|_)(?:paths?|files?|file_?names?|file_?paths?|dir|directory|folder|source|src|destination|dest|target|from|to)(?:_in_project)?$/;
const SOURCE_KEY = /(?:^|_)(?:source|src|from)(?:_|$)/;
const MAX_DEPTH = 4;
const MAX_PATH_CHARS = 1024;

function snakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/\W/g, "_")
    .toLowerCase();
}

export function pathsChangedBy(tool: string, input: unknown): string[] {
  const name = snakeCase(tool);
  const isChanged = (key: string): boolean => PATH_KEY.test(key) && !(name.includes("copy") && SOURCE_KEY.test(key));
  const collect = (value: unknown, key: string, depth: number): string[] => {
    if (typeof value === "string") {
      const isPath = value !== "" && value.length <= MAX_PATH_CHARS && !/[\0\n]|[^/]{256}/.test(value);
      return isPath && isChanged(key) ? [value.replace(/^file:\/\//, "")] : [];
    }
    if (value === null || typeof value !== "object" || depth > MAX_DEPTH) return [];
    return Object.entries(value).flatMap(([inner, each]) =>
      collect(each, Array.isArray(value) ? key : snakeCase(inner), depth + 1),
    );
  };
  return CHANGING.test(name) ? collect(input, "", 0) : [];
}
