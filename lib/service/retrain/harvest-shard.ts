import { type ByteSource, gunzipped, peek } from "../../io/bytes.ts";
import { InputError } from "../../io/input-error.ts";
import { inMegabytes } from "../../io/limits.ts";
import type { ObjectInfo, ObjectStore } from "../../io/stores/object-store.ts";
import { decodeText } from "../../io/text.ts";
import { openSiteLexicon } from "../../language/lexicon/site-lexicon.ts";
import { type LabelledSample, readLabelledSamples } from "../../learning/training/labelled-samples.ts";
import { NoteHarvester } from "../../learning/training/site/note-harvester.ts";
import { harvestConcepts, harvestLabelled } from "../../learning/training/site/object-harvest.ts";
import { patientDigest } from "../../learning/training/site/patients.ts";
import { CORRECTIONS } from "../stack/layout.ts";
import type { Groundwork } from "./groundwork.ts";
import { emptyHarvests, type Harvests, putShard, type ShardHeader } from "./shard-file.ts";
import { type Shard, workOf } from "./shard-plan.ts";
import { kindOf, openObjects, sourceOf } from "./training-objects.ts";

/** The labels of one patient in this many check a model, and never train one. */
const HELD_BACK_ONE_IN = 5;
/** What one function harvests well within its 15 minutes. */
const MOST_NOTE_BYTES = 2560 * 2 ** 20;
const MOST_CAUSES = 20;
const HEAD_BYTES = 64 * 1024;
/** Labels have a `text` too, so outside their folder they would pass for notes. */
const LABEL_FIELD = /"(?:shortForm"\s*:\s*"|expansions"\s*:\s*\[)/;

function partFor(key: string, { audit, patient, text }: LabelledSample): keyof Harvests {
  if (audit) return "audit";
  if (key.startsWith(CORRECTIONS)) return "corrections";
  return patientDigest(patient, text) % HELD_BACK_ONE_IN === 0 ? "heldBack" : "taught";
}

async function readLabels(bytes: ByteSource, key: string, harvests: Harvests): Promise<void> {
  for await (const sample of readLabelledSamples(bytes, key)) {
    const part = partFor(key, sample);
    await harvestLabelled(harvests[part], [{ ...sample, audit: false, isCorrection: part === "corrections" }]);
  }
}

/** Harvests objects and stores their shard. Doing so twice stores the same. Undefined if none of them is left. */
export async function harvestShard(
  store: ObjectStore,
  objects: readonly ObjectInfo[],
  { search, basis, allowRestricted }: Groundwork,
): Promise<Shard | undefined> {
  const harvests = emptyHarvests();
  const harvester = new NoteHarvester(search, harvests.taught);
  const header: ShardHeader = { basis, sources: [], faults: [], skipped: { count: 0, causes: [] } };
  const skip = ({ message }: { message: string }): void => {
    if (header.skipped.count++ < MOST_CAUSES) header.skipped.causes.push(message);
  };
  for await (const object of openObjects(store, objects)) {
    const { key } = object;
    let kind = kindOf(key);
    header.sources.push(sourceOf(object));
    try {
      if (kind === "lexicon") {
        const lexicon = await openSiteLexicon(object.bytes, key);
        if (lexicon.kind === "mrconso") await harvestConcepts(harvests.taught, lexicon, search);
        continue;
      }
      if (workOf(object) > MOST_NOTE_BYTES) {
        throw new InputError(
          `${key}: holds over ${inMegabytes(MOST_NOTE_BYTES)} of text; split it into several objects`,
        );
      }
      const [head, bytes] = await peek(gunzipped(object.bytes, key), HEAD_BYTES);
      if (LABEL_FIELD.test((await decodeText(head.subarray(0, HEAD_BYTES))) ?? "")) kind = "labels";
      if (kind === "labels") await readLabels(bytes, key, harvests);
      else await harvester.read(bytes, key, { allowRestricted, onProblem: skip });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (kind === "notes") skip(error);
      else header.faults.push(error.message);
    }
  }
  return header.sources.length > 0 ? { key: await putShard(store, header, harvests), header } : undefined;
}
