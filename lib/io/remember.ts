const LONGEST_KEY = 200;

/** Remembers a function's answers. It starts afresh after `most` of them, which keeps memory flat on endless input. */
export function remembering<T>(most: number, answer: (key: string) => T): (key: string) => T {
  const answers = new Map<string, T>();
  return (key): T => {
    if (key.length > LONGEST_KEY) return answer(key);
    let known = answers.get(key);
    if (known === undefined) {
      if (answers.size === most) answers.clear();
      // A slice of a note would keep the whole note in memory.
      const copy = structuredClone(key);
      known = answer(copy);
      answers.set(copy, known);
    }
    return known;
  };
}
