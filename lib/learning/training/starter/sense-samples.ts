import type { LexiconEntry } from "../../../language/lexicon/lexicon.ts";
import { wordingKey } from "../../../language/lexicon/wording.ts";
import type { DraftForm } from "../../../language/model/draft.ts";
import type { Model } from "../../../language/model/model.ts";
import { isPlain } from "../draft-lexicon.ts";
import { type Profile, Profiler } from "../profile.ts";
import { type Sample, writtenSample } from "../samples.ts";
import type { SenseProfiles } from "./blend.ts";
import { type CorpusHarvest, senseKey } from "./corpus-harvest.ts";
import { Densifier } from "./densify.ts";
import type { Sighting } from "./sightings.ts";

const MOST_SIGHTINGS = 400;
/** What a sample of the same sense under another short form counts for. */
const OTHER_FORM_WEIGHT = 0.5;

/** All the short forms of one sense share its samples. A plain word is a different one for each form. */
const conceptKey = (key: string, sense: { expansion: string }): string =>
  isPlain(sense) || sense.expansion.includes("#") ? `${key}\t${sense.expansion}` : wordingKey(sense.expansion);

/** Finds each sense's samples of every kind, and makes their profiles. */
export class SenseSamples {
  readonly #forms: readonly DraftForm[];
  readonly #harvest: CorpusHarvest;
  readonly #profiler: Profiler;
  readonly #densifier: Densifier;
  readonly #entries: Map<string, LexiconEntry[]>;
  readonly #sightings: Map<string, Sighting[]>;
  readonly #ofLongForms = new Map<string, Profile>();

  constructor(
    model: Model,
    forms: readonly DraftForm[],
    lexicon: readonly LexiconEntry[],
    harvest: CorpusHarvest,
    sightings: readonly Sighting[],
  ) {
    this.#forms = forms;
    this.#harvest = harvest;
    this.#profiler = new Profiler(model);
    this.#densifier = new Densifier(model);
    this.#entries = Map.groupBy(lexicon, (entry) => conceptKey(entry.key, entry));
    this.#sightings = Map.groupBy(
      sightings.filter(({ form, label }) => label < forms[form].senses.length),
      ({ form, label }) => conceptKey(forms[form].key, forms[form].senses[label]),
    );
  }

  /** The profiles that owe nothing to the training notes. It also counts each sense's samples. */
  fromCorpus(index: number): Omit<SenseProfiles, "notes">[] {
    const { key, senses } = this.#forms[index];
    return senses.map((sense, n) => {
      const longForms = sense.longForms?.flatMap((hash) => this.#harvest.longForms.get(hash) ?? []) ?? [];
      const written = (this.#entries.get(conceptKey(key, sense)) ?? []).flatMap((entry) =>
        entry.contexts.map((context): Sample => {
          const sample = writtenSample(context, entry.priors.keys().next().value ?? "");
          return { ...sample, weight: entry.key === key ? 1 : OTHER_FORM_WEIGHT };
        }),
      );
      sense.samples = longForms.length + written.length;
      return {
        longForms: this.#ofLongForms.getOrInsertComputed(`${sense.longForms}`, () =>
          this.#profiler.profile(longForms.map((sample) => this.#densifier.densify(sample))),
        ),
        written: this.#profiler.profile(written),
        mentions: this.#profiler.profile(this.#harvest.mentions.get(senseKey(index, n)) ?? []),
      };
    });
  }

  /** For each sense, the profile of its sightings outside one fold. */
  fromNotes(index: number, heldApart?: number): Profile[] {
    const { key, senses } = this.#forms[index];
    return senses.map((sense) => {
      const all = this.#sightings.get(conceptKey(key, sense))?.filter(({ note }) => note.fold !== heldApart) ?? [];
      const stride = Math.ceil(all.length / MOST_SIGHTINGS);
      return this.#profiler.profileOf(
        all
          .filter((_, n) => n % stride === 0)
          .map(({ context, form }) => ({ context, weight: form === index ? 1 : OTHER_FORM_WEIGHT })),
      );
    });
  }
}
