/** Makes a thing when it is first asked for. Also for a lazy `import`, which is slow each time that it is repeated. */
export function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return (): Promise<T> => (made ??= make());
}
