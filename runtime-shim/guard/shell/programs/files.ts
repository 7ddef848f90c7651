/** Programs that show, search and change files. */
import type { Program, Programs } from "../../../../core/program.ts";
import { ACTS, PRINTS, REPORTS } from "./common.ts";

const SEARCH: Program = { access: "read", operands: "text read", textFlags: "-e -f" };
const SEARCH_FLAGS = `-e|--regexp= -f|--file=read -A|--after-context= -B|--before-context= -C|--context= -m|--max-count=
  -i|--ignore-case -v|--invert-match -F|--fixed-strings -l|--files-with-matches -c|--count -q|--quiet`;
const COPY_FLAGS = "-t|--target-directory= -T|--no-target-directory -S|--suffix= -f|--force";

export function filePrograms(): Programs {
  return {
    [`cat tac nl rev od hexdump|hd strings cmp comm join paste expand unexpand fmt fold pr column col colrm tsort look
    zcat|gzcat bzcat xzcat zstdcat lz4cat zdiff zcmp diff3 colordiff more most base32 basenc readelf nm objdump size
    otool c++filt javap dumpbin zless zmore xsv csvjson csvlook csvcut csvstat get-content`]: PRINTS,
    [`ls|dir vdir exa eza lsd stat du dust df duf wc basename dirname realpath readlink namei pathchk lsattr getfacl
    cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum b3sum locate|plocate|mlocate
    mdfind mdls cygpath wslpath soxi tokei zipinfo pdfinfo identify ldd get-childitem get-item test-path resolve-path`]:
      REPORTS,
    "head tail": { ...PRINTS, flags: "-n|--lines= -c|--bytes=" },
    cut: { ...PRINTS, flags: "-d|--delimiter= -f|--fields= -c|--characters= -b|--bytes=" },
    diff: { ...PRINTS, flags: "-x|--exclude= -I= -U=" },
    less: { ...PRINTS, unless: "-o -O --log-file --LOG-FILE" },
    "bat|batcat": { ...PRINTS, flags: "-l|--language= -r|--line-range=", unless: "--pager --generate-config-file" },
    base64: { ...PRINTS, flags: "-o|--output=write -i|--input -w|--wrap=", unless: "-o" },
    "iconv shuf": { ...PRINTS, flags: "-o|--output=write -f= -t= -n=", unless: "-o" },
    sort: {
      ...PRINTS,
      flags: "-o|--output=write -k|--key= -t|--field-separator= -S= -T|--temporary-directory=",
      unless: "-o -T --compress-program",
    },
    uniq: { access: "read", flags: "-f= -s= -w=", operands: "read write", maxOperands: 1 },
    xxd: {
      access: "read",
      singleDash: true,
      flags: "-l|-len= -s|-seek= -c|-cols= -g=",
      operands: "read write",
      maxOperands: 1,
    },
    file: { ...REPORTS, unless: "-C --compile -p --preserve-date" },
    tree: { ...REPORTS, flags: "-o=write -L= -I= -P=", unless: "-o -R" },
    "cloc scc": { ...REPORTS, unless: "-o --out --output --report-file --sql --strip-comments" },
    "grep|egrep|fgrep|ggrep zgrep|zegrep|zfgrep bzgrep xzgrep": {
      ...SEARCH,
      flags: `${SEARCH_FLAGS} -r|-R|--recursive|--dereference-recursive -L|--files-without-match -E|--extended-regexp
      -P|--perl-regexp --include= --exclude= --exclude-dir=`,
      recursive: "-r",
    },
    "rg|ripgrep": {
      ...SEARCH,
      flags: `${SEARCH_FLAGS} -g|--glob|--iglob= -t|--type= -T|--type-not= -r|--replace= -j|--threads= -M|--max-columns=
      -d|--max-depth= -E|--encoding= --sort= --color= -.|--hidden -u|--unrestricted --no-ignore --files -S|--smart-case`,
      unless: "--pre --hostname-bin",
      recursive: "always",
    },
    "ag ack": { ...SEARCH, flags: SEARCH_FLAGS, unless: "--pager --output", recursive: "always" },
    "select-string findstr": { access: "read", operands: "text read" },
    "ast-grep": { ...REPORTS, unless: "-U --update-all -i --interactive", needs: "-p --pattern scan run" },
    "find|gfind": { ...REPORTS, singleDash: true, unless: "-delete -fprint -fprint0 -fprintf -fls" },
    "fd|fdfind": {
      ...REPORTS,
      flags: "-x|--exec -X|--exec-batch -e|--extension= -t|--type= -E|--exclude=",
      unless: "-x -X",
    },
    "sed|gsed": {
      ...SEARCH,
      flags:
        "-e|--expression= -f|--file=read -l= -i|-I|--in-place -n|--quiet|--silent -E|-r|--regexp-extended -s|--separate -z|--null-data -u|--unbuffered",
      only: "-n -E -e -s -z -u --posix --sandbox",
      inPlace: "-i",
    },
    "awk|gawk|mawk|nawk": {
      ...SEARCH,
      flags: "-F|--field-separator= -v|--assign= -f|--file=read -e|--source= -i|--include=",
      only: "-F -v --posix --csv --sandbox",
      inPlace: "-i",
    },
    "jq|gojq": { ...SEARCH, flags: "-f|--from-file --arg= --argjson= --indent=", textFlags: "-f" },
    "yq xq tomlq jaq": {
      access: "read",
      operands: "read",
      flags: "-i|--inplace|--in-place -s|--split-exp -o|--output-format= -p|--input-format= -I|--indent=",
      unless: "-i -s --split-exp-file",
      inPlace: "-i",
    },
    "json.tool": { access: "read", flags: "--indent=", operands: "read write", maxOperands: 1 },
    xmllint: { ...PRINTS, singleDash: true, flags: "-o|--output=write --xpath=", unless: "-o --shell" },
    pdftotext: {
      access: "read",
      singleDash: true,
      flags: "-f= -l=",
      operands: "read write",
      needs: "-",
      maxOperands: 2,
    },
    "rm|grm srm wipe": { flags: "-r|-R|--recursive -f|--force", operands: "remove", recursive: "-r" },
    "rimraf del-cli": { operands: "remove", recursive: "always" },
    "remove-item|ri": {
      singleDash: true,
      flags: "-recurse|-Recurse|-r -Force|-force",
      operands: "remove",
      recursive: "-recurse",
    },
    "set-content add-content out-file new-item clear-content": {
      singleDash: true,
      flags: "-Value|-value= -ItemType= -Encoding=",
      operands: "write text",
    },
    "unlink rmdir": { operands: "remove" },
    shred: { flags: "-n|--iterations= -s|--size= -u|--remove", operands: "write" },
    touch: { flags: "-d|--date= -r|--reference= -t=", operands: "write" },
    mkdir: { flags: "-m|--mode=", operands: "write" },
    truncate: { ...ACTS, flags: "-s|--size= -r|--reference=" },
    // What these write is judged as a redirection is.
    "tee sponge": { access: "read", operands: "write" },
    "dos2unix unix2dos": { operands: "write" },
    chmod: { ...ACTS, flags: "-R|--recursive" },
    "chown chgrp": { flags: "-R|--recursive", operands: "text write" },
    "cp|copy-item": { flags: `${COPY_FLAGS} -r|-R|--recursive` },
    "mv|move-item ln": { flags: COPY_FLAGS },
    install: { flags: `${COPY_FLAGS} -m|--mode= -o|--owner= -g|--group=` },
    rsync: {
      flags:
        "-e|--rsh= --exclude= --include= -n|--dry-run --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded",
      dryRun: "-n",
    },
    scp: { flags: "-i= -P= -o= -F= -J=" },
    patch: {
      flags: "-i|--input=read -p|--strip= -d|--directory=cwd -o|--output=write",
      operands: "write read",
      dryRun: "--dry-run",
    },
    dd: REPORTS,
  };
}
