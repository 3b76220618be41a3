import { describeError } from "../stack/telemetry.ts";

/** The result of one check. It never quotes a note, and quotes a server only about a synthetic one. */
export interface CheckResult {
  check: string;
  /** `warning`: it works, with a gap. `skipped`: there was nothing to check. */
  status: "ok" | "warning" | "failed" | "skipped";
  detail: string;
  fix?: string;
}

export type CheckVerdict = Omit<CheckResult, "check">;

export const ok = (detail: string): CheckVerdict => ({ status: "ok", detail });
export const skipped = (detail: string): CheckVerdict => ({ status: "skipped", detail });
export const warning = (detail: string, fix: string): CheckVerdict => ({ status: "warning", detail, fix });
export const failed = (detail: string, fix: string): CheckVerdict => ({ status: "failed", detail, fix });

/** Runs a check. If it throws, it has failed, and `fix` is the likeliest remedy. */
export async function examine(check: string, fix: string, work: () => Promise<CheckVerdict>): Promise<CheckResult> {
  return { check, ...(await work().catch((error: unknown) => failed(describeError(error), fix))) };
}
