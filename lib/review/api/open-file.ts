import { randomUUID } from "node:crypto";
import type { ReadOptions } from "../../documents/narrative/format.ts";
import { placeInNarrative } from "../../documents/narrative/narrative.ts";
import type { FileNote } from "../../documents/notes/note-file.ts";
import { problemWith, readNoteFile } from "../../documents/notes/note-file.ts";
import { asDocumentReference, asFhirFile } from "../../documents/notes/note-format.ts";
import { InputError } from "../../io/input-error.ts";
import type { Abbreviation, Annotator } from "../../language/annotate/abbreviation.ts";
import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { overlaps, type Span } from "../../language/text/span.ts";
import type { Services } from "../../service/stack/services.ts";
import { SiteFiles } from "../decisions/site-files.ts";
import { formKeyOf } from "../decisions/site-reading.ts";
import { excerptOf, LONGEST_SHORT_FORM, labelOf, sensesListed } from "../labels.ts";
import { correctionsIn, type NotePassage, passagesOfNote } from "../notes/passages.ts";
import { liveModelOf } from "../site.ts";
import { withGlosses } from "./file-copy.ts";
import type { FileView, Mark, MentionView, PassageView, Place, SenseChoice, SenseView } from "./views.ts";

export function sensesOf(mention: Abbreviation | undefined): SenseView[] {
  if (mention?.expansion === undefined) return [];
  const { expansion, cui, confidence, alternatives = [] } = mention;
  return [{ expansion, cui, confidence }, ...alternatives];
}

/** Why a file that is one note was not read, in the file's own terms and not those of the resource that wraps it. */
async function ownProblems(bytes: Uint8Array, name: string, options: ReadOptions): Promise<string[]> {
  const problems: string[] = [];
  const onProblem = ({ message }: { message: string }): void => void problems.push(message);
  for await (const note of readNoteFile([bytes], name, { ...options, onProblem })) problems.push(...problemsOf(note));
  return problems;
}

function problemsOf(note: FileNote): string[] {
  return note.narratives.flatMap((narrative) =>
    narrative.outcome === "read" ? [] : problemWith(note, narrative).message,
  );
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
  #problems: string[] = [];
  #annotated: { by: Annotator; mentions: Abbreviation[][] } | undefined;

  private constructor(name: string, fhir: Buffer) {
    this.name = name;
    this.fhir = fhir;
  }

  static async read(bytes: Uint8Array, name: string, options: ReadOptions): Promise<OpenFile> {
    const file = new OpenFile(name, await asFhirFile(bytes, name));
    const onProblem = ({ message }: { message: string }): void => void file.#problems.push(message);
    const notes = await Array.fromAsync(readNoteFile([file.fhir], name, { ...options, onProblem }));
    for (const [number, note] of notes.entries()) {
      for (const passage of passagesOfNote(note, number)) file.#passages.push(passage);
      file.#problems.push(...problemsOf(note));
    }
    if (file.#passages.length === 0) file.#problems = await ownProblems(bytes, name, options);
    if (notes.some(({ resource }) => !resource)) file.fhir = Buffer.from(notes.flatMap(asFhirLines).join(""));
    if (file.#passages.length + file.#problems.length > 0) return file;
    throw new InputError(`${name}: holds no DocumentReference, Composition or DiagnosticReport with text`);
  }

  async view(services: Services): Promise<FileView> {
    const passages = await Array.fromAsync(this.#passages.keys(), (index) => this.#passageView(index, services));
    const model = (await services.annotator()).modelVersion;
    return { id: this.id, name: this.name, model, passages, problems: this.#problems };
  }

  async mention(services: Services, place: Place): Promise<MentionView> {
    const annotator = await services.annotator();
    const passage = this.#passageAt(place);
    const isHere = ({ start, end }: Span): boolean => start === place.start && end === place.end;
    const mention = this.#mentions(annotator)[place.passage].find(isHere);
    const correction = (await correctionsIn(passage, await services.corrections())).find(isHere);
    const { shortForm, text, start, section, documentType } = excerptOf(passage, place);
    // Evidence costs ten times the annotation, so it is sought only near the mention that is asked about.
    const explained =
      mention &&
      annotator.annotate(text, { section, documentType, evidence: true }).find((near) => near.start === start);
    const listed = sensesListed(await liveModelOf(services), shortForm).map(({ expansion, cui }) => ({
      expansion,
      cui,
    }));
    const decisions = (await SiteFiles.open(services)).decisions();
    return {
      text: shortForm,
      basis: correction ? "correction" : mention?.basis,
      decisions: decisions.filter(({ abbreviation }) => formKeyOf(abbreviation) === formKeyOf(shortForm)),
      status: mention?.status,
      senses: mention ? sensesOf(mention) : listed,
      evidence: (explained?.expansion === mention?.expansion && explained?.evidence) || [],
      errorProne: mention?.errorProne,
      correction: correction && { sense: correction.expansion ?? PLAIN_WORD, cui: correction.cui },
    };
  }

  /** Saves a correction, or without a choice undoes it. */
  async correct(services: Services, at: Place, choice: SenseChoice | undefined): Promise<Pick<FileView, "passages">> {
    const passage = this.#passageAt(at);
    const place = placeInNarrative(passage.narrative, passage, { start: at.start, end: at.end });
    if (!place) throw new InputError("An abbreviation cannot run across paragraphs or cells");
    const excerpt = excerptOf(passage, at);
    const label = choice && labelOf(await liveModelOf(services), excerpt.shortForm, choice);
    const correction = label && { ...excerpt, ...label, place, date: new Date().toISOString() };
    await (await services.corrections()).replace(passage.digest, place, correction);
    const twins = this.#passages.keys().filter((index) => this.#passages[index].digest === passage.digest);
    return { passages: await Array.fromAsync(twins, (index) => this.#passageView(index, services)) };
  }

  async #passageView(index: number, services: Services): Promise<PassageView> {
    const passage = this.#passages[index];
    const mentions = this.#mentions(await services.annotator())[index];
    const corrected = await correctionsIn(passage, await services.corrections());
    const marks = mentions
      .filter((mention) => !corrected.some((correction) => overlaps(correction, mention)))
      .map(({ start, end, status, expansion, errorProne }): Mark => ({ start, end, status, expansion, errorProne }));
    for (const { start, end, expansion } of corrected) {
      const errorProne = mentions.find((one) => one.errorProne && overlaps(one, { start, end }))?.errorProne;
      marks.push({ start, end, status: expansion === undefined ? "word" : "corrected", expansion, errorProne });
    }
    marks.sort((a, b) => a.start - b.start);
    const { note, noteNumber, documentType, section, text } = passage;
    return { index, note, noteNumber, documentType, section, text, marks: withGlosses(text, marks) };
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
