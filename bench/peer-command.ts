// What `longhand annotate --jsonl` is compared with: a command that reads the same lines and only tokenizes them.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import winkModel from "wink-eng-lite-web-model";
import winkNlp from "wink-nlp";

const GATHERED_UNITS = 64 * 1024;

const nlp = winkNlp(winkModel, []);
let output = "";
const flush = (): void => {
  process.stdout.write(output);
  output = "";
};
createInterface({ input: createReadStream(process.argv[2]) })
  .on("line", (line) => {
    const { id, text } = JSON.parse(line);
    output += `${JSON.stringify({ id, tokens: nlp.readDoc(text).tokens().length() })}\n`;
    if (output.length > GATHERED_UNITS) flush();
  })
  .on("close", flush);
