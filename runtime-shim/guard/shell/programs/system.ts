/** Programs that look into or change the machine and the network. */
import type { Programs } from "../../../../core/program.ts";
import { ACTS, FETCHES, REPORTS, REPORTS_ALONE } from "./common.ts";

export function systemPrograms(): Programs {
  return {
    "defaults launchctl diskutil": { subcommands: { "read list info print": REPORTS, "unload bootout remove": ACTS } },
    "man info": { ...REPORTS, unless: "-P --pager -H --html -o --output -C --config-file" },
    top: { ...REPORTS, needs: "-b -l" },
    ss: { ...REPORTS, unless: "-K --kill -D --diag" },
    ifconfig: { ...REPORTS, maxOperands: 1 },
    ip: {
      singleDash: true,
      unless: "-b -batch",
      subcommands: {
        "address|addr|a route|r link|l neighbour|neigh|n rule": {
          ...REPORTS_ALONE,
          subcommands: { "show|list get": REPORTS },
        },
      },
    },
    dmesg: { ...REPORTS, only: "-T -H -k -l -x -t --ctime --human --level" },
    sysctl: { ...REPORTS, only: "-a -n" },
    "blkid lshw sensors arp route": { ...REPORTS_ALONE, only: "-a -n" },
    ldconfig: { ...REPORTS_ALONE, needs: "-p", only: "-p" },
    "timedatectl hostnamectl localectl loginctl": {
      ...REPORTS_ALONE,
      subcommands: { "status show list-sessions": REPORTS_ALONE },
    },
    pacman: { ...REPORTS, needs: "-Q", only: "-Q -i -l -s -e -o -q" },
    "snap flatpak pm2": { subcommands: { "list|ls": REPORTS } },
    journalctl: {
      ...REPORTS,
      unless:
        "--vacuum-size --vacuum-time --vacuum-files --rotate --flush --sync --setup-keys --update-catalog --cursor-file",
    },
    systemctl: {
      ...REPORTS_ALONE,
      flags: "--user --no-pager -t|--type=",
      subcommands: {
        "status show cat is-active is-enabled is-failed list-units list-unit-files list-timers list-dependencies":
          REPORTS,
        "start stop restart disable mask poweroff reboot halt": ACTS,
      },
    },
    "nvidia-smi": { ...REPORTS_ALONE, only: "-L -q --query-gpu --format --list-gpus" },
    crontab: { ...REPORTS_ALONE, flags: "-u=", needs: "-l", only: "-l -u" },
    dpkg: {
      ...REPORTS,
      flags: "-l|--list -L|--listfiles -s|--status -S|--search",
      only: "-l -L -s -S --get-selections --print-architecture",
    },
    rpm: { ...REPORTS, needs: "-q --query", unless: "--pipe --eval -E" },
    "apt apt-get dnf|yum apk": {
      subcommands: { "list show info search policy": REPORTS, "install remove purge update upgrade": ACTS },
    },
    brew: {
      subcommands: {
        "list|ls config deps leaves": REPORTS,
        "info search outdated": FETCHES,
        "install uninstall": ACTS,
      },
    },
    "kill pkill killall mktemp service init telinit nft ufw virsh": ACTS,
    mdadm: { ...ACTS, flags: "-S|--stop -C|--create -r|--remove -f|--fail --zero-superblock" },
    "btrfs dmsetup nvme cryptsetup": ACTS,
    "lvremove vgremove pvremove lvreduce vgreduce lvresize pvcreate": {
      ...ACTS,
      flags: "-t|--test -L|--size=",
      dryRun: "-t",
    },
    "mkfs|mke2fs|mkswap|mkfs.ext2|mkfs.ext3|mkfs.ext4|mkfs.xfs|mkfs.btrfs|mkfs.vfat|mkfs.fat|mkfs.ntfs|mkfs.exfat":
      ACTS,
    wipefs: { ...ACTS, flags: "-a|--all -o|--offset= -n|--no-act", dryRun: "-n" },
    "fdisk sfdisk gdisk parted": { ...REPORTS, flags: "-l|--list", needs: "-l", only: "-l", dryRun: "-l" },
    sgdisk: { ...ACTS, flags: "-Z|--zap-all -z|--zap -o|--clear -d|--delete=" },
    "zfs zpool": { subcommands: { "list status get": REPORTS, "destroy rollback": { dryRun: "-n" } } },
    "ssh-keygen ssh-add": { ...ACTS, flags: "-f= -t= -C= -N=" },
    "gpg|gpg2": {
      flags:
        "--export-secret-keys|--export-secret-key|--export-secret-subkeys --delete-secret-keys|--delete-secret-key",
    },
    "dig nslookup host whois ping traceroute tracepath": FETCHES,
    curl: {
      access: "fetch",
      flags: `-o|--output=write -D|--dump-header=write -c|--cookie-jar=write -O|--remote-name -X|--request= -H|--header=
      -d|--data|--data-raw|--data-binary|--data-ascii|--data-urlencode|--json= -F|--form|--form-string= -u|--user=
      -T|--upload-file=read -K|--config=read -A|--user-agent= -w|--write-out= -e|--referer= -b|--cookie= -m|--max-time=
      -x|--proxy=url --url=url --connect-timeout= --retry= --retry-delay= --max-redirs= -r|--range= --cacert= -E|--cert=
      --key= --resolve= -s|--silent -S|--show-error -L|--location -f|--fail -I|--head -i|--include -v|--verbose
      -k|--insecure -G|--get -g|--globoff -N|--no-buffer`,
      only: `-o -X -H -u -A -w -e -b -m --url --connect-timeout --retry --retry-delay --max-redirs -r -s -S -L -f -I -i -v
      -k -G -g -N -4 -6 --compressed --http1.1 --http2 --fail-with-body --no-progress-meter`,
      operands: "url",
    },
    wget: {
      access: "fetch",
      flags: `-O|--output-document=write -o|--output-file=write -P|--directory-prefix=write -i|--input-file=read -q|--quiet
      --post-file=read --body-file=read --post-data= --method= --header= -T|--timeout= -t|--tries= -U|--user-agent=`,
      needs: "-O --spider",
      only: "-O -q -S -T -t -U --spider --header",
      operands: "url",
    },
    "http|https|xh": { flags: "-o|--output=write -a|--auth=" },
    "lynx w3m": { access: "fetch", singleDash: true, needs: "-dump", only: "-dump -nolist", operands: "url" },
  };
}
