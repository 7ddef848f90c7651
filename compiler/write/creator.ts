/** Makes new files for the writer. In a large build that is most of the time, so a second thread works from the far end. */

interface NewFile {
  path: string;
  chunks: Uint8Array[];
  mode?: number;
}

/** Flat, since thousands of objects are slow to pass to a thread. */
interface Handover {
  states: Int32Array;
  bytes: Uint8Array;
  paths: string;
  /** For each path: its file's index, its number of chunks, and where each starts and ends in `bytes`. */
  jobs: Uint32Array;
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
  const { states, bytes, paths, jobs } = process.getBuiltinModule("node:worker_threads").workerData as Handover;
  const folders = new Set<string>();
  let at = 0;
  const read = (): number => jobs[at++] as number;
  for (const path of paths.split("\0")) {
    const index = read();
    const chunks = Array.from({ length: read() }, () => bytes.subarray(read(), read()));
    if (Atomics.compareExchange(states, index, 0, 1) !== 0) return;
    try {
      make({ path, chunks }, folders);
      Atomics.store(states, index, 2);
    } catch {
      Atomics.store(states, index, 3);
    }
    Atomics.notify(states, index);
  }
}

function startHelper(files: NewFile[], states: Int32Array): void {
  const starts = new Map<Uint8Array, number>();
  const [paths, jobs]: [string[], number[]] = [[], []];
  let size = 0;
  for (let index = files.length - 1; index > files.length / 4; index--) {
    const { path, chunks, mode } = files[index] as NewFile;
    if (mode !== undefined || !PROSE.test(path)) continue;
    paths.push(path);
    jobs.push(index, chunks.length);
    for (const chunk of chunks) {
      const start = starts.get(chunk) ?? size;
      starts.set(chunk, start);
      size = Math.max(size, start + chunk.length);
      jobs.push(start, start + chunk.length);
    }
  }
  if (paths.length === 0) return;
  const bytes = new Uint8Array(new SharedArrayBuffer(size));
  for (const [chunk, start] of starts) bytes.set(chunk, start);
  const workerData: Handover = { states, bytes, paths: paths.join("\0"), jobs: new Uint32Array(jobs) };
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  // If it never starts, every file stays free and is made here.
  new Worker(`(${help})(${create})`, {
    eval: true,
    execArgv: [],
    workerData,
    resourceLimits: { maxYoungGenerationSizeMb: 3 },
  })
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
