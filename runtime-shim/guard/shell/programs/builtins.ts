/** The shell's own commands, and the programs that only report on the machine. */
import type { Programs } from "../../../../core/program.ts";
import { ACTS, REPORTS, REPORTS_ALONE } from "./common.ts";

export function builtinPrograms(): Programs {
  return {
    [`: true false cd pushd popd dirs pwd exit echo expr seq sleep tr yes factor numfmt bc cal ncal type which whereis
    whatis apropos help whoami id groups users who w last logname tty uname arch nproc uptime free vmstat iostat mpstat
    ps pgrep pidof pstree lsof lscpu lsblk lsusb lspci lsmod lsmem lsns lslocks lsipc lsb_release findmnt getconf getent locale printenv
    netstat sw_vers vm_stat system_profiler jobs times clear tput dpkg-query apt-cache pkg-config break continue wait hash shift return pbpaste
    get-location get-command get-process get-date write-output write-host measure-object`]: REPORTS,
    "test [ printf read set": REPORTS,
    date: { ...REPORTS, flags: "-d|--date= -r|--reference=" },
    "hostname umask ulimit": { ...REPORTS_ALONE, unless: "-F --file -b --boot" },
    "history mount alias": { ...REPORTS_ALONE, only: "-l -p" },
    export: { ...REPORTS, only: "-p" },
    "declare typeset": { ...REPORTS_ALONE, only: "-p -f -F" },
    "local readonly unset": ACTS,
    compgen: { ...REPORTS_ALONE, only: "-a -b -c -e -v" },
  };
}
