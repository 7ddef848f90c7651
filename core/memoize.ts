/** Returns a function that works out the answer for each text once. */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const answers = new Map<string, T>();
  return (text) => {
    if (!answers.has(text)) answers.set(text, compute(text));
    return answers.get(text) as T;
  };
}
