import { type DoctorRequest, diagnose } from "../lib/service/doctor/doctor.ts";
import type { CheckResult } from "../lib/service/doctor/finding.ts";
import { type Handler, lambdaHandler } from "../lib/service/stack/lambda.ts";
import { createServices, type Services } from "../lib/service/stack/services.ts";

/** Runs the checks of `longhand doctor --stack` from inside the stack, with its secrets and its network. */
export function createHandler(services: Services): Handler<DoctorRequest, CheckResult[]> {
  return lambdaHandler(services, (request) => diagnose(request, services));
}

export const handler: Handler<DoctorRequest, CheckResult[]> = createHandler(createServices(process.env));
