// The library as it ships, on one thread.
import { addCounts, emptyCounts } from "../lib/documents/fhir/counts.ts";
import { openBytes } from "../lib/io/bytes.ts";
import { packageFile } from "../lib/io/package-root.ts";
import { type Corpus, LONG, SHORT, TENFOLD, USUAL, type Workload } from "./corpus.ts";
import { asBundle, asNdjson, FORMATS } from "./inputs.ts";
import { scratchFile } from "./processes.ts";
import { type Contender, compare } from "./timing.ts";

const { openAnnotator, enrichStream }: typeof import("../lib/index.ts") = await import(packageFile("dist/index.js"));

// Each contender has its own annotator, which has not met the round's notes through another.
async function annotate(): Promise<Contender> {
  const annotator = await openAnnotator();
  return (texts) => () => {
    for (const text of texts) annotator.annotate(text);
  };
}

/** From a file to bytes. A note that was not read would flatter the figure, so it is an error. */
async function enrich(write: (texts: string[]) => Buffer): Promise<Contender> {
  const annotator = await openAnnotator();
  return (texts) => {
    const name = scratchFile("notes", write(texts));
    return async () => {
      const total = emptyCounts();
      for await (const _ of enrichStream(openBytes(name), {
        annotator,
        name,
        onCounts: (more) => addCounts(total, more),
      }));
      if (total.outcomes.read !== texts.length) throw new Error(`Not all was read: ${JSON.stringify(total.outcomes)}`);
    };
  };
}

async function mainUses(): Promise<Record<string, Contender>> {
  return { annotate: await annotate(), "enrich, NDJSON": await enrich(asNdjson) };
}

export async function library(corpus: Corpus): Promise<void> {
  const contenders = { ...(await mainUses()), "enrich, one Bundle": await enrich(asBundle) };
  await compare("The library, one thread", corpus, [SHORT, LONG, USUAL, TENFOLD], contenders);
}

export async function corpora(mixed: Corpus, each: Corpus[]): Promise<void> {
  const workloads = each.map((corpus): Workload => ({ name: corpus.name, deal: () => USUAL.deal(corpus) }));
  await compare(`The library on each corpus, ${USUAL.name}`, mixed, workloads, await mainUses(), "annotate");
}

export async function formats(corpus: Corpus): Promise<void> {
  const contenders: Record<string, Contender> = {};
  for (const [name, format] of Object.entries(FORMATS))
    contenders[name] = await enrich((texts) => asNdjson(texts, format));
  await compare("Enriching NDJSON, by the attachment's format", corpus, [SHORT, LONG, USUAL], contenders);
}
