/**
 * What is known about a program or one of its subcommands. The built-in table and a pack's `programs` share this shape.
 * In every list and key, spaces separate the entries, and `|` joins the spellings of one entry.
 */
export interface Program {
  /**
   * Its flags, which its subcommands inherit. One that takes a value ends in `=`, or in what the value is: `=read`,
   * `=write`, `=url`, `=cwd` (the folder it works in) or `=script` (shell source that it runs).
   */
  flags?: string;
  /** Flags that count only before the subcommand, as git's do. */
  leadingFlags?: string;
  /** Its long flags may have one dash, so `-help` is not four letters. */
  singleDash?: boolean;
  /** Flags that stand for several others. */
  implies?: Record<string, string>;
  subcommands?: Programs;
  /** It takes any unambiguous start of a subcommand's name. */
  abbreviates?: boolean;
  /** Operands that are tasks to run, and so may stand in any place. */
  goals?: string;
  /** `read`: it changes nothing. `fetch`: it changes nothing, but asks the network. The next four keys narrow this. */
  access?: "read" | "fetch";
  /** Flags with which it does more. Subcommands inherit them. */
  unless?: string;
  /** One of these flags or operands must be there. An operand may hold `*`. */
  needs?: string;
  /** No other flag may be there. */
  only?: string;
  maxOperands?: number;
  /** Flags with which it only says what it would do. */
  dryRun?: string;
  /** Flags besides `--help` that print its help. */
  help?: string;
  /** What each operand is: `text`, `read`, `write`, `remove` or `url`. The last entry holds for the rest. */
  operands?: string;
  /** Flags that give the leading `text` operand, as `-e` gives grep its pattern. */
  textFlags?: string;
  /** Flags with which it rewrites the files that it reads. */
  inPlace?: string;
  /** Flags with which it takes all that is in a folder, or `always`. */
  recursive?: string;
  runs?: Launch;
}

/** How a program runs the command that its operands spell. */
export interface Launch {
  /** How many operands stand before the command. */
  skip?: number;
  /** The operands are joined into shell source. */
  joins?: boolean;
  /** With no flags but these it adds nothing of its own, so a role needs to be allowed only what it runs. */
  transparentWith?: string;
  /** It only reads if what it runs only reads. */
  sameAccess?: boolean;
  /** The command runs on another machine or in a container, so its paths are not the project's. */
  remote?: boolean;
}

export type Programs = Record<string, Program>;
