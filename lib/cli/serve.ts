import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { listFiles } from "../io/files.ts";
import { InputError } from "../io/input-error.ts";
import type { ServeOptions } from "./local-stack/local-stack.ts";
import { withExamples } from "./options.ts";
import { withStackOption } from "./site.ts";
import { reportToTerminal, withStackOptions } from "./stack-options.ts";
import { formatTable, print } from "./terminal/output.ts";

function parsePort(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError("Use a number from 0 to 65535.");
  return Number(value);
}

async function serve(flags: ServeOptions & { port: number }): Promise<void> {
  const [{ LocalStack }, { startServer }] = await Promise.all([
    import("./local-stack/local-stack.ts"),
    import("./local-stack/server.ts"),
  ]);
  // A mistyped folder is reported now, not when a clinician sits down to the audit.
  if (flags.notes) listFiles(flags.notes);
  const stack = await LocalStack.start(flags, process.env, reportToTerminal);
  try {
    const { server, writeBack, hookSecret, notes, models } = stack.services.config;
    const writesBack = writeBack.mode === "on" || writeBack.mode === "companion";
    if (writesBack && !server) throw new InputError("write-back needs --fhir-server");
    if (server) await stack.services.server();
    await stack.services.annotator();
    const { url } = await startServer(stack, flags.port, flags.notes);
    const results = writesBack ? "are written back" : "go to the outbox";
    const rows = [
      ["Review page", `${url}/`],
      ["Operation", `POST ${url}/$enrich`],
      ["Hook", server ? `${url}/hook (results ${results})` : "closed until --fhir-server names a server"],
      ...(server && hookSecret ? [["Hook secret", hookSecret]] : []),
      ["Data", flags.stack ? `${notes} and ${models}, which ${flags.stack} reads` : resolve(flags.data)],
    ];
    await print(formatTable(rows));
  } catch (error) {
    await stack.stop();
    throw error;
  }
}

export function define(command: Command): void {
  command
    .description("run the whole stack and the review page on this machine")
    .option("--port <number>", "the port on 127.0.0.1; 0 takes a free one", parsePort, 8722)
    .option("--data <folder>", "the folder that takes the place of the buckets and the queue", ".longhand")
    .option("--notes <path...>", "the notes that the worklist and audits read (default: the samples)")
    .action(serve);
  withStackOption(command, "teach this deployed stack, such as longhand-prod: use its buckets and settings");
  withExamples(withStackOptions(command), [
    "longhand serve",
    "longhand serve --notes discharge-summaries/",
    "longhand serve --stack longhand-prod --notes discharge-summaries/",
    "longhand serve --fhir-server http://localhost:8080/fhir --write-back",
  ]);
}
