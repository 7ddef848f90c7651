/** Generated prose. A value is only ever inserted, never compiled, so an author's `{{ x }}` stays text. */
export { default as askedCommand } from "./asked-command.hbs";
export { default as commandLine } from "./command-line.hbs";
export { default as functionModule } from "./function-module.hbs";
export { default as functionTypes } from "./function-types.hbs";
export { default as lead } from "./lead.hbs";
export { default as limits } from "./limits.hbs";
export { default as openclawPlugin } from "./openclaw-plugin.hbs";
export { default as opencodePlugin } from "./opencode-plugin.hbs";
export { default as team } from "./team.hbs";
export { default as typedCommand } from "./typed-command.hbs";
