// What every screen shares.
import { signal } from "@preact/signals";

export const SCREENS = {
  review: "Review",
  worklist: "Worklist",
  decisions: "Decisions",
  audit: "Audit",
  retrain: "Retrain",
};
export type Screen = keyof typeof SCREENS;

const screenOfAddress = (): Screen => {
  const name = location.hash.slice(1);
  return Object.hasOwn(SCREENS, name) ? (name as Screen) : "review";
};

export const screen = signal(screenOfAddress());
addEventListener("hashchange", () => {
  screen.value = screenOfAddress();
});

export function show(wanted: Screen): void {
  location.hash = wanted;
  screen.value = wanted;
}

/** Counts the changes to the site's decisions and model. What was read before one is read again. */
export const siteChanges = signal(0);

/** The form that the worklist has open. It may be a patient's initials, so it stays out of the address. */
export const openForm = signal<string>();
