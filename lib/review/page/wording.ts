import type { Reach } from "../api/site-views.ts";

export const count = (number: number): string => number.toLocaleString("en-US");

export const counted = (number: number, noun: string): string => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export const reachInWords = ({ mentions, notes }: Reach): string =>
  `${counted(mentions, "mention")} in ${counted(notes, "note")}`;

/** A date that someone typed into a file is shown as it was typed. */
export function when(date: string | undefined): string {
  if (!date || !/^\d{4}-\d\d-\d\dT/.test(date)) return date ?? "No date";
  return new Date(date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export const sourceInWords = (source: string[]): string => source.join(", ") || "Longhand’s sample notes";
