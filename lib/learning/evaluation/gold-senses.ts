// Turns sense labels into what scoring needs: one name for each sense, its accepted wordings, and phrases to search for.

import { type LexiconEntry, PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { type Acceptor, acceptorOf } from "../../language/lexicon/same-sense.ts";
import { shortFormKey } from "../../language/lexicon/short-form.ts";
import { wordingKey } from "../../language/lexicon/wording.ts";
import { interpretSense, type LabelledSample } from "../training/labelled-samples.ts";
import type { Knowledge } from "./baselines/knowledge.ts";
import type { SearchedSense } from "./baselines/long-form-samples.ts";
import type { AcceptedSense } from "./sense-list.ts";

/** A sample whose `sense` is a clean wording or PLAIN_WORD. */
export interface GoldSample extends LabelledSample {
  wordings: string[];
  /** Whether an answer is one of the wordings. */
  accepts: Acceptor;
  /** The lexicon's entry for the sense. */
  entry?: LexiconEntry;
}

/** Finley's cut: a sense under this share of its short form's samples is rare. */
const LEAST_COMMON_SHARE = 0.01;

function cleanSense(label: string): string | undefined {
  const read = interpretSense(label);
  if (read.kind === "skip") return undefined;
  return read.kind === "wording" ? read.wording : PLAIN_WORD;
}

const idOf = (shortForm: string, sense: string): string => `${shortFormKey(shortForm)}\n${wordingKey(sense)}`;

/** Returns a function that prepares samples, so that training and test samples name each sense alike. Unsure ones are dropped. */
export function createGoldReader(
  listed: readonly AcceptedSense[],
  knowledge: Knowledge,
): (samples: readonly LabelledSample[]) => GoldSample[] {
  const listings = Map.groupBy(listed, ({ shortForm, sense }) => idOf(shortForm, cleanSense(sense) ?? ""));
  const names = new Map<string, string>();
  return (samples) =>
    samples.flatMap((sample) => {
      const clean = cleanSense(sample.sense);
      if (clean === undefined) return [];
      const id = idOf(sample.shortForm, clean);
      const sense = names.get(id) ?? clean;
      names.set(id, sense);
      const given = [sense, ...(sample.wordings ?? listings.get(id)?.flatMap(({ wordings }) => wordings) ?? [])];
      const isGiven = acceptorOf(given);
      const entries = knowledge.sensesOf(sample.shortForm);
      const entry =
        entries.find(({ expansion }) => isGiven(expansion)) ?? entries.find(({ phrases }) => phrases.some(isGiven));
      // A label that comes with no list of wordings may be the lexicon's sense under another of its long forms.
      const wordings = entry && given.length === 1 ? [sense, entry.expansion] : given;
      return [{ ...sample, sense, wordings, accepts: acceptorOf(wordings), entry }];
    });
}

/** One sample of each sense that passes the rare-sense cut, by short form key. */
export function commonSenses<Sample extends LabelledSample>(samples: readonly Sample[]): Map<string, Sample[]> {
  const forms = Map.groupBy(samples, ({ shortForm }) => shortFormKey(shortForm));
  return new Map(
    [...forms].map(([key, group]) => {
      const senses = [...Map.groupBy(group, ({ sense }) => sense).values()];
      return [key, senses.filter(({ length }) => length >= LEAST_COMMON_SHARE * group.length).map(([first]) => first)];
    }),
  );
}

/** For each short form key, whether a wording is one of its common senses: those listed so, or else those labelled often. */
export function closedSenses(samples: readonly GoldSample[], listed: readonly AcceptedSense[]): Map<string, Acceptor> {
  const marked = Map.groupBy(
    listed.filter(({ common }) => common),
    ({ shortForm }) => shortFormKey(shortForm),
  );
  return new Map(
    [...commonSenses(samples)].map(([key, senses]) => {
      const wordings = (marked.get(key) ?? senses).flatMap(({ sense, wordings }) =>
        [cleanSense(sense) ?? [], wordings].flat(),
      );
      return [key, acceptorOf(wordings)];
    }),
  );
}

/** The inventory for Corpus B: the common senses, each with its wordings and the lexicon's search phrases. */
export function searchedSenses(samples: readonly GoldSample[]): SearchedSense[] {
  return [...commonSenses(samples).values()].flat().map(({ shortForm, sense, cuis, wordings, entry }) => {
    if (sense === PLAIN_WORD) return { shortForm, sense, cuis, phrases: [shortForm.toLowerCase()], matchCase: true };
    const phrases = new Set([...wordings, ...(entry?.phrases ?? [])]);
    return {
      shortForm,
      sense,
      cuis,
      phrases: [...phrases].filter((phrase) => shortFormKey(phrase) !== shortFormKey(shortForm)),
    };
  });
}
