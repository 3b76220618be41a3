import { signal } from "@preact/signals";
import type { VNode } from "preact";

const STATUS_MS = 4000;

const status = signal("");
const failure = signal("");
const running = signal(0);
let statusTimer = 0;

export function say(message: string): void {
  status.value = message;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => {
    status.value = "";
  }, STATUS_MS);
}

export function dismissFailure(): void {
  failure.value = "";
}

/** The page shows that it is busy meanwhile, and shows any failure. Says whether all went well. */
export async function watch(action: () => Promise<unknown>): Promise<boolean> {
  running.value = running.peek() + 1;
  try {
    await action();
    return true;
  } catch (error) {
    failure.value = (error as Error).message;
    return false;
  } finally {
    running.value = running.peek() - 1;
  }
}

/** For what the user asks for, who has then seen the last failure. */
export function attempt(action: () => Promise<unknown>): Promise<boolean> {
  dismissFailure();
  return watch(action);
}

export function Messages(): VNode {
  return (
    <div class={running.value > 0 ? "toasts busy" : "toasts"}>
      <div class="toast error" role="alert">
        {failure.value && (
          <>
            <p>{failure.value}</p>
            <button type="button" onClick={dismissFailure}>
              Dismiss
            </button>
          </>
        )}
      </div>
      <p class="toast" role="status">
        {status.value || undefined}
      </p>
    </div>
  );
}
