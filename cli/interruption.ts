/** A host runs in a process group of its own, so an interrupt has to be passed on. */
export function interruption(): AbortSignal {
  const interrupt = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => interrupt.abort());
  return interrupt.signal;
}
