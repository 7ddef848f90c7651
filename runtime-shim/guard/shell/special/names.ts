import type { Command } from "../command.ts";

/**
 * The programs and subcommands that this folder knows more about than the table of programs can say. For any other
 * command that only reads, the folder is not loaded. A test holds the list to the folder's own tables.
 */
const SPECIAL_NAMES = [
  "sh,bash,dash,zsh,ksh,ash,fish,csh,tcsh,mksh,python,node,ruby,php,perl,awk,sed,sqlite3",
  "[,test,alias,command,export,printf,read,set,trap,date,sysctl,at,batch",
  "find,fd,xargs,parallel,concurrently,tmux send-keys,npm,pnpm,yarn,bun,npm-run-all",
  "cp,mv,ln,install,rsync,scp,chmod,dd,tee,truncate,tar,zip,jar,ar,gzip,gunzip,bzip2,bunzip2,xz,unxz",
  "git bisect,git branch,git cat-file,git clean,git config,git log,git mv,git reflog,git restore,git rm,git show,git tag",
  "curl,gh api,glab api,aws,az,doctl,eksctl,gcloud,hcloud",
].flatMap((names) => names.split(","));

export function keyOf({ name, verbs }: Command): string {
  return [name, ...verbs].join(" ");
}

export function isSpecial({ name, verbs: [verb] }: Command): boolean {
  return SPECIAL_NAMES.includes(name) || SPECIAL_NAMES.includes(`${name} ${verb}`);
}
