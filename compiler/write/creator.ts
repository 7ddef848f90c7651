/** Makes new files for the writer. In a large build that is most of the time, so a second thread works from the far end. */

interface NewFile {
  path: string;
  chunks: Uint8Array[];
  mode?: number;
}

const HELP_FROM_FILES = 2000;
const HELPER_MS = 30_000;
/** Prose may appear in any order. A hook must not come before the shim. */
const PROSE = /\.(?:md|toml)$/;

/** This and `help` are also the thread's source text, so they name nothing outside themselves. */
function create({ path, chunks, mode }: NewFile, folders: Set<string>): void {
  const fs = process.getBuiltinModule("node:fs");
  const folder = process.getBuiltinModule("node:path").dirname(path);
  if (folders.size < folders.add(folder).size) fs.mkdirSync(folder, { recursive: true });
  const file = fs.openSync(path, "wx", mode);
  try {
    const written = fs.writevSync(file, chunks);
    // A short write means a full disk, and only the next write says so.
    if (written < chunks.reduce((size, { length }) => size + length, 0))
      fs.writeFileSync(file, Buffer.concat(chunks).subarray(written));
  } catch (error) {
    fs.rmSync(path, { force: true });
    throw error;
  } finally {
    fs.closeSync(file);
  }
}

/** A file's state is 0 if it is free, 1 if it is taken, 2 once the helper has made it, and 3 if it could not. */
function help(make: typeof create): void {
  const { states, bytes, jobs } = process.getBuiltinModule("node:worker_threads").workerData;
  const folders = new Set<string>();
  for (const [index, path, mode, ranges] of jobs as [number, string, number, [number, number][]][]) {
    if (Atomics.compareExchange(states as Int32Array, index, 0, 1) !== 0) return;
    try {
      make({ path, mode, chunks: ranges.map(([from, to]) => bytes.subarray(from, to)) }, folders);
      Atomics.store(states as Int32Array, index, 2);
    } catch {
      Atomics.store(states as Int32Array, index, 3);
    }
    Atomics.notify(states, index);
  }
}

function startHelper(files: NewFile[], states: Int32Array): void {
  const ranges = new Map<Uint8Array, [number, number]>();
  let size = 0;
  const rangeOf = (chunk: Uint8Array): [number, number] | undefined => {
    if (!ranges.has(chunk)) {
      ranges.set(chunk, [size, size + chunk.length]);
      size += chunk.length;
    }
    return ranges.get(chunk);
  };
  const offered = [...files.entries()].filter(([index, { path }]) => index > files.length / 2 && PROSE.test(path));
  const jobs = offered.reverse().map(([index, { path, mode, chunks }]) => [index, path, mode, chunks.map(rangeOf)]);
  const bytes = new Uint8Array(new SharedArrayBuffer(size));
  for (const [chunk, [from]] of ranges) bytes.set(chunk, from);
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  // If it never starts, every file stays free and is made here.
  new Worker(`(${help})(${create})`, { eval: true, execArgv: [], workerData: { states, bytes, jobs } })
    .on("error", () => {})
    .unref();
}

export class Creator {
  private readonly files: NewFile[];
  private readonly states: Int32Array;
  private readonly folders = new Set<string>();
  private position = 0;

  constructor(files: NewFile[]) {
    this.files = files;
    this.states = new Int32Array(new SharedArrayBuffer(4 * files.length));
    if (files.length >= HELP_FROM_FILES) startHelper(files, this.states);
  }

  /** Whether the helper has made the file. Otherwise it never will. */
  private take(index: number): boolean {
    if (Atomics.compareExchange(this.states, index, 0, 1) === 1) Atomics.wait(this.states, index, 1, HELPER_MS);
    return Atomics.load(this.states, index) === 2;
  }

  /** Returns once the next file is there. One that the helper failed at is tried again, for its error. */
  next(): void {
    const index = this.position++;
    if (!this.take(index)) create(this.files[index] as NewFile, this.folders);
  }

  /** Nothing is written after this. */
  stop(): void {
    while (this.position < this.files.length) this.take(this.position++);
  }
}
