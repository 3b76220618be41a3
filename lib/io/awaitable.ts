/** What is nearly always at hand. A promise at each step of reading a short note would cost more than the steps. */
export type Awaitable<T> = T | Promise<T>;

/** Goes on at once, unless there is something to wait for. */
export function andThen<T, U>(value: Awaitable<T>, next: (value: T) => Awaitable<U>): Awaitable<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}
