import { byId } from "./dom.ts";

const STATUS_MS = 4000;

let statusTimer = 0;
let running = 0;

export function say(message: string): void {
  byId("status").textContent = message;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => byId("status").replaceChildren(), STATUS_MS);
}

/** Runs what the user asked for. The page shows that it is busy meanwhile, and shows any failure. */
export async function attempt(action: () => Promise<void>): Promise<void> {
  byId("error").replaceChildren();
  document.body.classList.toggle("busy", ++running > 0);
  try {
    await action();
  } catch (error) {
    byId("error").textContent = (error as Error).message;
  } finally {
    document.body.classList.toggle("busy", --running > 0);
  }
}

/** For slow work: the button says what is going on and ignores further presses, but keeps the focus. */
export async function attemptOnce(button: HTMLElement, label: string, action: () => Promise<void>): Promise<void> {
  if (button.ariaDisabled) return;
  const { textContent } = button;
  Object.assign(button, { textContent: label, ariaDisabled: "true" });
  await attempt(action);
  Object.assign(button, { textContent, ariaDisabled: null });
}
