// The command, as whole processes: starting, loading the model and warming up are all counted.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, statSync } from "node:fs";
import { Agent, request } from "node:http";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { type Corpus, LONG, MEGABYTE, megabytesOf, SHORT, TENFOLD, USUAL } from "./corpus.ts";
import { asNdjson, asNoteLines, FORMATS, noteJson } from "./inputs.ts";
import { BIN, compareStarts, peakMegabytes, runNode, SCRATCH, type Start, scratchFile } from "./processes.ts";
import { type Contender, compare, millisecondsOf, printTable } from "./timing.ts";

const LARGE_FILE_BYTES = 2 * 1024 ** 3;
const ALL_CORES = `${availableParallelism()} cores`;

export function longhand(args: string[], write: (texts: string[]) => Buffer): Contender {
  return (texts) => {
    const path = scratchFile("notes.jsonl", write(texts));
    return () => runNode([BIN, ...args, path]);
  };
}

export function start(corpus: Corpus): Promise<void> {
  const text = corpus.shortNote();
  return compareStarts("One short note, whole process", [
    ["node -e 0", ["-e", "0"]],
    ["longhand annotate", [BIN, "annotate", scratchFile("note.txt", text)]],
    ["longhand enrich", [BIN, "enrich", scratchFile("note.json", noteJson(text, 0))]],
    ["longhand enrich --tags", [BIN, "enrich", "--tags", scratchFile("note.json", noteJson(text, 0))]],
    ...[["--csv"], ["--reading-copy", "html"]].map(
      (flags): Start => [
        `longhand annotate ${flags.join(" ")}`,
        [BIN, "annotate", ...flags, scratchFile("note.txt", text)],
      ],
    ),
    ...["Word", "PDF"].map(
      (format): Start => [
        `longhand annotate, ${format}`,
        [BIN, "annotate", scratchFile(format, FORMATS[format].write(text))],
      ],
    ),
  ]);
}

export function command(corpus: Corpus): Promise<void> {
  return compare("The command, whole process (the peer is warm and in process)", corpus, [LONG, USUAL, TENFOLD], {
    "annotate --jsonl, one thread": longhand(["annotate", "--jsonl", "--threads", "1"], asNoteLines),
    [`annotate --jsonl, ${ALL_CORES}`]: longhand(["annotate", "--jsonl"], asNoteLines),
    "enrich, one thread": longhand(["enrich", "--threads", "1"], asNdjson),
    [`enrich, ${ALL_CORES}`]: longhand(["enrich"], asNdjson),
  });
}

export async function serve(corpus: Corpus): Promise<void> {
  const args = [BIN, "serve", "--port", "0", "--data", join(SCRATCH, "served")];
  const server = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore"] });
  const agent = new Agent({ keepAlive: true });
  try {
    const { value: greeting } = await server.stdout[Symbol.asyncIterator]().next();
    const url = /POST (\S+)/.exec(String(greeting))?.[1];
    if (!url) throw new Error("longhand serve did not start");
    server.stdout.on("readable", () => server.stdout.read());
    const post: Contender = (texts) => {
      const bodies = texts.map((text, index) => noteJson(text, index));
      return async () => {
        for (const body of bodies) {
          const [reply] = await once(request(url, { method: "POST", agent }).end(body), "response");
          await once(reply.resume(), "end");
          if (reply.statusCode !== 200) throw new Error(`$enrich answered ${reply.statusCode}`);
        }
      };
    };
    await compare("serve, one request at a time", corpus, [SHORT, LONG, USUAL], { "POST /$enrich": post });
  } finally {
    agent.destroy();
    server.kill();
    await once(server, "exit");
  }
}

export async function largeFile(corpus: Corpus): Promise<void> {
  const path = scratchFile("large.ndjson", "");
  let megabytes = 0;
  while (statSync(path).size < LARGE_FILE_BYTES) {
    const texts = USUAL.deal(corpus);
    appendFileSync(path, asNdjson(texts));
    megabytes += megabytesOf(texts);
  }
  let peak = 0;
  const milliseconds = await millisecondsOf(async () => (peak = await peakMegabytes([BIN, "enrich", path])));
  const seconds = milliseconds / 1000;
  await printTable(`A 2 GB NDJSON file, with ${((megabytes * MEGABYTE) / 1024 ** 3).toFixed(1)} GB of note text`, [
    ["", "time", "speed", "peak memory"],
    [`enrich, ${ALL_CORES}`, `${seconds.toFixed(0)} s`, `${(megabytes / seconds).toFixed(1)} MB/s`, `${peak} MB`],
  ]);
}
