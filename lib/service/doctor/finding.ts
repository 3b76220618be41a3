import { describeError } from "../stack/telemetry.ts";

/** The result of one check. It never quotes a note or a server. */
export interface Finding {
  check: string;
  /** `warning`: it works, with a gap. `skipped`: there was nothing to check. */
  status: "ok" | "warning" | "failed" | "skipped";
  detail: string;
  fix?: string;
}

export type Verdict = Omit<Finding, "check">;

export const ok = (detail: string): Verdict => ({ status: "ok", detail });
export const skipped = (detail: string): Verdict => ({ status: "skipped", detail });
export const warning = (detail: string, fix: string): Verdict => ({ status: "warning", detail, fix });
export const failed = (detail: string, fix: string): Verdict => ({ status: "failed", detail, fix });

/** Runs a check. If it throws, it has failed, and `fix` is the likeliest remedy. */
export async function examine(check: string, fix: string, work: () => Promise<Verdict>): Promise<Finding> {
  return { check, ...(await work().catch((error: unknown) => failed(describeError(error), fix))) };
}
