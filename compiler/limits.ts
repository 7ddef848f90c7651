/** Far above real use. Past one of these, input is refused before it can take long. The reference page is generated from this. */
export const LIMITS = {
  fileBytes: 1 << 20,
  yamlChars: 1 << 18,
  yamlDepth: 64,
  yamlAliases: 1000,
  /** What a document may grow to through its aliases. */
  yamlExpandedChars: 1 << 22,
  frontMatterBlankLines: 256,
  packFiles: 50_000,
  packBytes: 1 << 28,
  roles: 10_000,
  workflowSteps: 500,
  /** This counts the steps of its nested workflows too. */
  expandedSteps: 5000,
  workflowNesting: 16,
  expressionChars: 4096,
  commandChars: 4096,
  globChars: 1024,
  globAlternatives: 256,
};
