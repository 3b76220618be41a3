import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { COMMANDS } from "./commands.ts";
import { withExamples } from "./options.ts";
import { EXIT, reportError } from "./terminal/exit.ts";

const program = new Command("longhand")
  .description("Expands the abbreviations in clinical notes, and codes them with UMLS CUIs.")
  .version(manifest.version)
  .configureOutput({ outputError: (message, write) => write(message.replace(/^error:/, "longhand:")) })
  .showHelpAfterError("Add --help to see how it is used.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.done : EXIT.usage));
withExamples(program, [
  'echo "Pt is 98% on RA" | longhand annotate',
  "longhand enrich bundle.json > enriched.json",
  "longhand enrich --help",
]);

program.addHelpText(
  "after",
  "\nThe exit status is 0 on success, 1 for bad input, 2 for a wrong command line,\n3 when a check fails or a run is declined, and 4 for any other failure.",
);

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportError(error, "standard output");
  process.exit();
});

async function main([asked]: string[]): Promise<void> {
  for (const name of Object.hasOwn(COMMANDS, asked) ? [asked] : Object.keys(COMMANDS)) {
    (await COMMANDS[name]()).define(program.command(name));
  }
  await program.parseAsync();
}

main(process.argv.slice(2)).catch(reportError);
