/** Programs for archives, media files and certificates. */
import type { Programs } from "../../../../core/program.ts";
import { REPORTS } from "./common.ts";

export function archivePrograms(): Programs {
  return {
    "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd": {
      access: "read",
      flags: "-c|--stdout|--to-stdout -l|--list -t|--test -S|--suffix= -o=write",
      operands: "read",
      needs: "-c -l -t",
      unless: "-o --rm",
    },
    "tar|gtar|bsdtar": {
      access: "read",
      flags: `-t|--list -x|--extract|--get -c|--create -r|--append -u|--update -f|--file= -C|--directory= -z|--gzip
      -j|--bzip2 -J|--xz -v|--verbose -O|--to-stdout --exclude=`,
      needs: "-t -O",
      only: "-t -x -O -f -z -j -J -v --zstd --wildcards --exclude",
    },
    unzip: { ...REPORTS, flags: "-d=write", needs: "-l -p -t -v -Z -z", unless: "-d -T" },
    zip: { flags: "-x= -i=", operands: "write read" },
    "jar ar": { ...REPORTS, only: "-t -f -v" },
    ffprobe: { ...REPORTS, singleDash: true, unless: "-o -report" },
    exiftool: { ...REPORTS, singleDash: true, only: "-a -s -G -j -json -n" },
    "7z|7za|7zz": { subcommands: { "l t": REPORTS } },
    openssl: {
      singleDash: true,
      flags: "-in=read -out=write -keyout=write",
      operands: "text",
      subcommands: {
        "version list": REPORTS,
        "x509 dgst sha256 verify crl": { ...REPORTS, unless: "-out -CAcreateserial" },
      },
    },
  };
}
