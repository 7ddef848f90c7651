/** The command lines of the sites that host git, of other version control, and of hook managers. */
import type { Program, Programs } from "../../../../core/program.ts";
import { ACTS, FETCHES, REPORTS } from "./common.ts";

const HOSTED: Program = {
  subcommands: {
    "list|ls view status diff checks watch get trace": FETCHES,
    "create|new edit close reopen comment merge review delete|remove upload download run rerun cancel set archive":
      ACTS,
    "delete-asset disable enable rename transfer checkout clone fork sync add": ACTS,
  },
};

export function hostingPrograms(): Programs {
  return {
    "gh glab": {
      flags: "-R|--repo= -b|--body= -t|--title= -F|--body-file=read --json= -q|--jq=",
      help: "-h",
      unless: "--web",
      subcommands: {
        "issue pr|mr repo release run workflow gist label project ruleset cache secret variable ci ssh-key gpg-key codespace":
          HOSTED,
        "search status": FETCHES,
        "version help": REPORTS,
        auth: {
          subcommands: { status: { ...FETCHES, flags: "-t|--show-token", unless: "-t" }, "token login logout": ACTS },
        },
        "config alias extension": { subcommands: { "get list": REPORTS } },
        api: { ...FETCHES, flags: "-X|--method= -f|--raw-field= -F|--field= -H|--header= --input=read" },
      },
    },
    "hg|sl svn": {
      flags: "-C|--clean -R|--recursive",
      subcommands: {
        "status|st diff log blame|annotate info cat summary branches list|ls": {
          ...REPORTS,
          unless: "--config --diff-cmd -o --output",
        },
        "push commit|ci revert purge strip update|up delete": ACTS,
      },
    },
    "pre-commit lefthook husky": { subcommands: { "install uninstall run": ACTS } },
  };
}
