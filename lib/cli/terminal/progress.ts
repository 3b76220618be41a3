export interface Progress extends Disposable {
  advance(amount: number): void;
  /** Clears the bar. Call it before writing anything else to the terminal; the next `advance` draws it again. */
  stop(): void;
}

const QUIET_MILLISECONDS = 500;

/** A bar on standard error, drawn only on a terminal and once the work has proved long. A `total` of 0 is unknown. */
export async function startProgress(label: string, total: number): Promise<Progress> {
  if (!process.stderr.isTTY) return { advance() {}, stop() {}, [Symbol.dispose]() {} };
  const { SingleBar } = await import("cli-progress");
  const format = total > 0 ? "{bar} {percentage}% in {duration_formatted}" : "{duration_formatted}";
  const bar = new SingleBar({ format: `${label} ${format}`, clearOnComplete: true, linewrap: true, barsize: 30 });
  const started = performance.now();
  let done = 0;
  return {
    advance(amount): void {
      done += amount;
      if (bar.isActive) bar.update(done);
      else if (performance.now() - started > QUIET_MILLISECONDS) bar.start(total, done);
    },
    stop: () => bar.stop(),
    [Symbol.dispose]: () => bar.stop(),
  };
}
