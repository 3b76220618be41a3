import { randomUUID } from "node:crypto";
import { storedEntries } from "../../documents/fhir/stored.ts";
import type { ReadOptions } from "../../documents/narrative/format.ts";
import { type Narrative, type Passage, placeInNarrative, placeInPassage } from "../../documents/narrative/narrative.ts";
import { carriedCorrections } from "../../documents/notes/corrections.ts";
import type { FileNote } from "../../documents/notes/note-file.ts";
import { problemWith, readNoteFile } from "../../documents/notes/note-file.ts";
import { asDocumentReference, asFhirFile } from "../../documents/notes/note-format.ts";
import { digestOf } from "../../io/digest.ts";
import { InputError } from "../../io/input-error.ts";
import type { Abbreviation, Annotator, CorrectedSpan } from "../../language/annotate/abbreviation.ts";
import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { overlaps, type Span } from "../../language/text/span.ts";
import type { Services } from "../../service/stack/services.ts";
import { excerptOf, labelOf } from "../labels.ts";
import { withGlosses } from "./file-copy.ts";
import type { FileView, Mark, MentionView, Place, SenseChoice, SenseView } from "./views.ts";

const LONGEST_SHORT_FORM = 40;

/** A passage as a person reviews it, with the narrative that its corrections are kept under. */
interface NotePassage extends Passage {
  /** Which of the file's notes it belongs to. */
  note: string;
  documentType?: string;
  patient: string;
  narrative: Narrative;
  digest: string;
  /** The narrative's corrections that the file itself holds. */
  carried: CorrectedSpan[];
}

export function sensesOf(mention: Abbreviation | undefined): SenseView[] {
  if (mention?.expansion === undefined) return [];
  const { expansion, cui, confidence, alternatives = [] } = mention;
  return [{ expansion, cui, confidence }, ...alternatives];
}

/** The senses of a form that the model took for a plain word, asked for where it must be an abbreviation. */
function listedSenses(annotator: Annotator, form: string): SenseView[] {
  const mentions = annotator.annotate(`with ${form.toUpperCase()} today`, { alternatives: "all" });
  return sensesOf(mentions.find(({ text }) => text === form.toUpperCase())).map(({ expansion, cui }) => ({
    expansion,
    cui,
  }));
}

/** With offsets in the passage. */
async function correctionsIn(passage: NotePassage, services: Services): Promise<CorrectedSpan[]> {
  return (await (await services.corrections()).of(passage.digest, passage.carried)).flatMap((correction) => {
    const span = placeInPassage(passage, correction);
    return span ? { ...correction, ...span } : [];
  });
}

/** Objects with a `text` are no FHIR, so each is enriched as a DocumentReference. */
function asFhirLines({ resource, narratives }: FileNote): string[] {
  const texts = narratives.flatMap((narrative) => (narrative.outcome === "read" ? Buffer.from(narrative.text) : []));
  const resources = resource ? [resource] : texts.map((text) => asDocumentReference(text, "plain"));
  return resources.map((one) => `${JSON.stringify(one)}\n`);
}

/** A file that the page shows. It is held in memory, so that a long note is sent and annotated once. */
export class OpenFile {
  readonly id: string = randomUUID();
  readonly name: string;
  fhir: Buffer;
  readonly #passages: NotePassage[] = [];
  readonly #problems: string[] = [];
  #annotated: { by: Annotator; mentions: Abbreviation[][] } | undefined;

  private constructor(name: string, fhir: Buffer) {
    this.name = name;
    this.fhir = fhir;
  }

  static async read(bytes: Uint8Array, name: string, options: ReadOptions): Promise<OpenFile> {
    const file = new OpenFile(name, await asFhirFile(bytes, name));
    const onProblem = ({ message }: { message: string }): void => void file.#problems.push(message);
    const notes = await Array.fromAsync(readNoteFile([file.fhir], name, { ...options, onProblem }));
    for (const note of notes) file.#add(note);
    if (notes.some(({ resource }) => !resource)) file.fhir = Buffer.from(notes.flatMap(asFhirLines).join(""));
    if (file.#passages.length + file.#problems.length > 0) return file;
    throw new InputError(`${name}: holds no DocumentReference, Composition or DiagnosticReport with text`);
  }

  async view(services: Services): Promise<FileView> {
    const annotator = await services.annotator();
    const mentions = this.#mentions(annotator);
    const passages: FileView["passages"] = [];
    for (const [index, passage] of this.#passages.entries()) {
      const corrected = await correctionsIn(passage, services);
      const marks = mentions[index]
        .filter((mention) => !corrected.some((correction) => overlaps(correction, mention)))
        .map(({ start, end, status, expansion, errorProne }): Mark => ({ start, end, status, expansion, errorProne }));
      for (const { start, end, expansion } of corrected) {
        const errorProne = mentions[index].find((one) => one.errorProne && overlaps(one, { start, end }))?.errorProne;
        marks.push({ start, end, status: expansion === undefined ? "word" : "corrected", expansion, errorProne });
      }
      const { note, documentType, section, text } = passage;
      passages.push({
        note,
        documentType,
        section,
        text,
        marks: withGlosses(
          text,
          marks.sort((a, b) => a.start - b.start),
        ),
      });
    }
    return { id: this.id, name: this.name, model: annotator.modelVersion, passages, problems: this.#problems };
  }

  async mention(services: Services, place: Place): Promise<MentionView> {
    const annotator = await services.annotator();
    const passage = this.#passageAt(place);
    const isHere = ({ start, end }: Span): boolean => start === place.start && end === place.end;
    const mention = this.#mentions(annotator)[place.passage].find(isHere);
    const correction = (await correctionsIn(passage, services)).find(isHere);
    const { shortForm, text, start, section, documentType } = excerptOf(passage, place);
    // Evidence costs ten times the annotation, so it is sought only near the mention that is asked about.
    const explained =
      mention &&
      annotator.annotate(text, { section, documentType, evidence: true }).find((near) => near.start === start);
    return {
      text: shortForm,
      status: mention?.status,
      senses: mention ? sensesOf(mention) : listedSenses(annotator, shortForm),
      evidence: (explained?.expansion === mention?.expansion && explained?.evidence) || [],
      errorProne: mention?.errorProne,
      correction: correction && { sense: correction.expansion ?? PLAIN_WORD, cui: correction.cui },
    };
  }

  /** Saves a correction, or without a choice undoes it. */
  async correct(services: Services, at: Place, choice: SenseChoice | undefined): Promise<void> {
    const passage = this.#passageAt(at);
    const place = placeInNarrative(passage.narrative, passage, { start: at.start, end: at.end });
    if (!place) throw new InputError("An abbreviation cannot run across paragraphs or cells");
    const correction = choice && { ...excerptOf(passage, at), ...labelOf(choice.sense, choice.cui), place };
    await (await services.corrections()).replace(passage.digest, place, correction);
  }

  #add(fileNote: FileNote): void {
    let { id: note, patient, documentType, narratives } = fileNote;
    for (const narrative of narratives) {
      if (narrative.outcome !== "read") {
        this.#problems.push(problemWith(fileNote, narrative).message);
        continue;
      }
      const digest = digestOf(narrative.text);
      const carried = carriedCorrections(storedEntries(fileNote.resource ?? {}), { ...narrative, digest });
      // Excerpts of one note must not count as several patients towards the privacy threshold.
      patient ??= digest;
      for (const passage of narrative.passages)
        this.#passages.push({ note, documentType, patient, narrative, digest, carried, ...passage });
    }
  }

  #mentions(annotator: Annotator): Abbreviation[][] {
    if (this.#annotated?.by !== annotator) {
      const mentions = this.#passages.map(({ text, section, documentType }) =>
        annotator.annotate(text, { section, documentType, alternatives: "all" }),
      );
      this.#annotated = { by: annotator, mentions };
    }
    return this.#annotated.mentions;
  }

  #passageAt({ passage: index, start, end }: Place): NotePassage {
    const passage = this.#passages[index];
    const form = passage && end <= passage.text.length ? passage.text.slice(start, end) : "";
    if (form !== "" && form === form.trim() && form.length <= LONGEST_SHORT_FORM) return passage;
    throw new InputError(`Select an abbreviation of at most ${LONGEST_SHORT_FORM} characters`);
  }
}
