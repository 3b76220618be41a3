import * as v from "valibot";
import type { Services } from "../../service/stack/services.ts";

/** The stack behind the page. */
export interface ReviewedStack {
  readonly services: Services;
  invoke(name: "retrain", event: object): Promise<unknown>;
  restartFunctions(): void;
}

/** For each call, what a request must look like and what answers it. */
export type Handlers<Calls extends { [Name in keyof Calls]: [unknown, unknown] }> = {
  [Name in keyof Calls]: [v.GenericSchema<Calls[Name][0]>, (request: Calls[Name][0]) => Promise<Calls[Name][1]>];
};

export const Nothing = v.object({});
export const Index = v.pipe(v.number(), v.integer(), v.minValue(0));
export const Wording = v.pipe(v.string(), v.maxLength(200));
export const Choice = v.object({ sense: Wording, cui: v.optional(v.string()) });
