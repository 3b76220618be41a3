import { LIMITS, MentionLimitError } from "../../io/limits.ts";
import { CLIPPED, type Model, ORDINARY, STARTS_FORM } from "../model/model.ts";
import * as Id from "../text/token-ids.ts";
import { MARGIN } from "../text/tokens.ts";
import type { AnnotateOptions } from "./abbreviation.ts";
import { weighAgreement } from "./agreement.ts";
import { type DefinedForm, DefinedForms, pinnedForms } from "./definitions/defined-forms.ts";
import { type Definition, findDefinitions } from "./definitions/find.ts";
import { Detector, type Mention } from "./detect/detector.ts";
import { Note } from "./score/note.ts";
import { Scorer } from "./score/scorer.ts";
import { type AnnotatorSettings, DEFAULT_THRESHOLD } from "./settings.ts";
import { type Unseen, UnseenFinder } from "./unseen.ts";

export interface Finding {
  first: number;
  last: number;
  /** Exactly one of these three is set. */
  mention: Mention | undefined;
  defined: DefinedForm | undefined;
  unseen: Unseen | undefined;
  /** For a mention, the chance of each sense and last of an unlisted one. */
  chances: number[];
}

const NO_CHANCES: number[] = [];
/** A form this likely to have an unlisted sense yields to a loose definition. */
const POORLY_KNOWN = 0.1;

/** Finds what may be an abbreviation in a note and weighs its senses. Annotation and training both read this way. */
export class Reader {
  readonly note: Note;
  readonly detector: Detector;
  readonly scorer: Scorer;
  readonly threshold: number;
  readonly #model: Model;
  readonly #inNote: DefinedForms;
  readonly #pinned: DefinedForms;
  readonly #unseen: UnseenFinder;
  readonly #infersLocale: boolean;

  constructor(model: Model, settings: AnnotatorSettings = {}) {
    this.#model = model;
    this.threshold = settings.threshold ?? DEFAULT_THRESHOLD;
    this.#infersLocale = settings.locale === undefined;
    this.note = new Note(model);
    this.detector = new Detector(model, this.note.tokens, settings);
    this.scorer = new Scorer(model);
    this.#unseen = new UnseenFinder(model, this.note);
    this.#inNote = new DefinedForms(model.vocabulary);
    this.#pinned = new DefinedForms(model.vocabulary).replace(pinnedForms(settings.rules));
  }

  read(text: string, options?: AnnotateOptions): Finding[] {
    const { tokens } = this.note.read(text, options);
    const { id, kind, limit } = tokens;
    const flags = this.#model.wordFlags;
    const definitions = findDefinitions(text, { guesses: true }).filter(
      (found) => !found.guess || !this.#knowsWell(found),
    );
    const hasDefinitions = !this.#inNote.replace(definitions).isEmpty || !this.#pinned.isEmpty;
    this.#unseen.restart();
    const findings: Finding[] = [];
    for (let token = MARGIN; token < limit; token++) {
      let finding = hasDefinitions ? this.#definedAt(token) : undefined;
      if (!finding) {
        const type = kind[token];
        if (type <= Id.TITLE) {
          const flag = flags[id[token]];
          if (!(flag & CLIPPED) && (!(flag & STARTS_FORM) || this.detector.isPlainWord(token))) continue;
        } else if (type <= Id.MIXED) {
          if (type === Id.UPPER && (flags[id[token]] & (ORDINARY | STARTS_FORM)) === ORDINARY) continue;
        } else if (type === Id.NUMBER ? !tokens.isGlued(token + 1) : id[token] !== Id.SYMBOL) continue;
        finding = this.#findingAt(token);
        if (!finding) continue;
      }
      if (findings.push(finding) > LIMITS.mentions) throw new MentionLimitError();
      token = finding.last;
    }
    weighAgreement(findings, this.#model.blend.agreement, this.#infersLocale);
    return findings;
  }

  #knowsWell({ start, end }: Definition): boolean {
    const { tokens } = this.note;
    const mention = this.detector.mentionAt(tokens.tokenAt(start));
    if (!mention || tokens.end[mention.last] < end - 1) return false;
    return mention.priors.chances[mention.form.senses.length] < POORLY_KNOWN;
  }

  #definedAt(first: number): Finding | undefined {
    const { tokens } = this.note;
    const found = this.#inNote.mentionAt(tokens, first) ?? this.#pinned.mentionAt(tokens, first);
    if (!found) return undefined;
    return {
      first,
      last: found.last,
      mention: undefined,
      defined: found.defined,
      unseen: undefined,
      chances: NO_CHANCES,
    };
  }

  #findingAt(first: number): Finding | undefined {
    const mention = this.detector.mentionAt(first);
    if (mention) {
      const chances = this.scorer.chances(this.note, mention, this.threshold);
      return { first, last: mention.last, mention, defined: undefined, unseen: undefined, chances };
    }
    const unseen = this.detector.isInLexicon ? undefined : this.#unseen.unseenAt(first);
    return unseen && { first, last: unseen.last, mention: undefined, defined: undefined, unseen, chances: NO_CHANCES };
  }
}
