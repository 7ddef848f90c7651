/** Shells, interpreters, and programs whose job is to run another command. */
import type { Program, Programs } from "../../../../core/program.ts";
import { LAUNCHES, REPORTS, REPORTS_ALONE } from "./common.ts";

const LISTS_VERSIONS: Programs = { "list|ls current which versions version": REPORTS };

function wrapper(flags: string, plainFlags = "", skip = 0): Program {
  return { flags, runs: { skip, transparentWith: `${flags.replaceAll("=", "")} ${plainFlags}` } };
}

export function launchers(): Programs {
  return {
    "sh bash dash zsh ksh ash fish csh tcsh mksh": {
      flags: "-o= -O= --rcfile= --init-file=",
      access: "read",
      needs: "-n",
      only: "-n",
      runs: { transparentWith: "-c -e -u -x -l -o" },
    },
    "source|.": { operands: "read text", runs: {} },
    env: {
      flags: "-u|--unset= -C|--chdir=cwd -S|--split-string=script -i|--ignore-environment",
      runs: { transparentWith: "-u -C -i -0" },
    },
    xargs: wrapper(
      "-I= -n|--max-args= -P|--max-procs= -L= -d|--delimiter= -s= -E=",
      "-0 -r -t --null --no-run-if-empty --verbose",
    ),
    command: wrapper("", "-p -v -V"),
    builtin: wrapper(""),
    nice: wrapper("-n|--adjustment="),
    time: { flags: "-o|--output=write -f|--format=", runs: { transparentWith: "-p -v -f" } },
    "timeout|gtimeout": wrapper("-s|--signal= -k|--kill-after=", "--foreground --preserve-status", 1),
    stdbuf: wrapper("-i= -o= -e="),
    eval: { runs: { joins: true } },
    trap: LAUNCHES,
    watch: { flags: "-n|--interval=", runs: { joins: true } },
    parallel: { flags: "-j|--jobs=", runs: { joins: true } },
    concurrently: { flags: "-n|--names= -c|--prefix-colors=", runs: {} },
    exec: { flags: "-a=", runs: {} },
    "sudo doas pkexec": {
      flags: "-u|--user= -g|--group= -h= -p= -C= -D|--chdir=cwd -R= -T= -U= -i|--login -s|--shell -E -n -H",
      runs: {},
    },
    "su runuser": { flags: "-s= -c|--command=script", runs: { skip: 1 } },
    "script nix-shell": { flags: "-c|--command|--run=script", runs: {} },
    flock: { flags: "-w|--timeout= -E= -c|--command=script", runs: { skip: 1 } },
    "chroot taskset chrt gosu": { runs: { skip: 1 } },
    [`nohup setsid ionice caffeinate busybox corepack cross-env unbuffer chronic xvfb-run strace ltrace valgrind
    proxychains torsocks fakeroot nyc c8 shx winpty wsl`]: LAUNCHES,
    "systemd-run nsenter unshare setpriv firejail screen": { flags: "-t|--target= -S=", runs: {} },
    tmux: {
      subcommands: {
        "list-sessions|ls list-windows list-panes has-session": { ...REPORTS_ALONE, only: "-a" },
        "new-session|new new-window|neww split-window|splitw run-shell|run": {
          flags: "-s= -n= -t= -c= -d",
          runs: { joins: true },
        },
        "send-keys|send": { flags: "-t=", runs: {} },
      },
    },
    "at batch": LAUNCHES,
    "cross-env-shell": { runs: { joins: true } },
    "dotenv|dotenv-cli env-cmd": { flags: "-e= -f|--file= -v=", runs: {} },
    "dotenvx doppler infisical": { subcommands: { run: { flags: "-f= --command=script", runs: {} } } },
    "direnv aws-vault": { subcommands: { exec: { runs: { skip: 1 } } } },
    "mise asdf rbenv pyenv nvm fnm volta": { subcommands: { ...LISTS_VERSIONS, "exec|x run": LAUNCHES } },
    "npx pnpx bunx": { flags: "-p|--package= -c|--call=script -y|--yes --no-install|--no", runs: { sameAccess: true } },
    uvx: { flags: "--from= --with= -p|--python=", runs: {} },
    ssh: {
      flags: "-i= -p= -o= -l= -F= -J= -L= -R= -D= -E= -b= -c= -t -T -q -v -n -A",
      runs: { skip: 1, joins: true, remote: true },
    },
    "python|python2|python3|py|pypy|pypy3": {
      flags: "-c= -m -W= -X= -u -B -I -V|--version",
      runs: { sameAccess: true },
    },
    "node|nodejs": {
      flags: "-e|--eval= -p|--print= -r|--require= --import= --env-file= --run= -c|--check -v|--version",
      access: "read",
      needs: "-c",
      only: "-c",
      runs: {},
    },
    perl: {
      flags: "-e|-E= -I= -M= -i -v|--version",
      operands: "text read",
      textFlags: "-e",
      inPlace: "-i",
      access: "read",
      needs: "-e",
      only: "-e -n -p -l",
    },
    ruby: { flags: "-e= -I= -r= -v|--version", runs: {} },
    php: { flags: "-r= -d= -v|--version", access: "read", needs: "-l -m -i", only: "-l -m -i", runs: {} },
    "pwsh|powershell": { singleDash: true, flags: "-c|-Command|-command=" },
  };
}
