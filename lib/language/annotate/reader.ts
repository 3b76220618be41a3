import { LIMITS, MentionLimitError } from "../../io/limits.ts";
import { shortFormKey } from "../lexicon/short-form.ts";
import { type Model, ORDINARY, PROPER_NAME } from "../model/model.ts";
import { ABSENT } from "../text/int-table.ts";
import { remembering } from "../text/remembering.ts";
import type { Span } from "../text/span.ts";
import { NUMBER, TITLE, UPPER } from "../text/token-ids.ts";
import { MARGIN, Tokens } from "../text/tokens.ts";
import { DefinedForms } from "./definitions/defined-forms.ts";
import { type Definition, findDefinitions } from "./definitions/find.ts";
import { type DefinedMeaning, type Wording, wordingOf } from "./definitions/meaning.ts";
import { Detector } from "./detect/detector.ts";
import type { Form } from "./detect/forms.ts";
import type { Mention } from "./detect/mention.ts";
import { Pins } from "./detect/pins.ts";
import { Decider } from "./score/decision.ts";
import { Note, type Placing } from "./score/note.ts";
import type { AnnotatorSettings } from "./settings.ts";

/** After a glance, a sense this likely stands for its mention in the context of the others. */
const CLEAR = 0.6;
/** A word in fewer than one of 10,000 documents is mostly a name. */
const RARE_IDF = 9.2;

/** Proposes a note's spans and weighs their candidates. Annotation and training both read this way. */
export class Reader {
  readonly note: Note;
  readonly detector: Detector;
  readonly decider: Decider;
  readonly #model: Model;
  readonly #scratch: Tokens;
  readonly #definedForms: DefinedForms;
  readonly #definitions = new Map<Definition, Map<Form, DefinedMeaning>>();
  /** By long form, and then by form and short form: many notes define the same. */
  readonly #wordings = remembering(() => new Map<string, Wording>());
  readonly #pins: Pins;

  constructor(model: Model, settings: AnnotatorSettings = {}) {
    this.#model = model;
    this.note = new Note(model);
    this.detector = new Detector(model, this.note.tokens, settings);
    this.decider = new Decider(model, this.note, this.detector.forms.anyForm.form, settings.locale === undefined);
    this.#scratch = new Tokens(model.vocabulary);
    this.#definedForms = new DefinedForms(model.vocabulary);
    this.#pins = new Pins(settings.rules ?? [], this.note.tokens);
  }

  /** The mentions in order, but for those that are plainly words. */
  read(text: string, setting?: Placing): Mention[] {
    const mentions = this.glance(text, setting, findDefinitions(text, { guesses: true }));
    this.decider.decide(mentions);
    return mentions;
  }

  /** Weighs in full the form of the lexicon that someone has marked, whatever else would be proposed there. */
  readMarked(text: string, { start, end }: Span, setting?: Placing): Mention | undefined {
    const others = this.glance(text, setting);
    const first = this.note.tokens.tokenAt(start);
    const marked = this.detector.markedMention(first, shortFormKey(text.slice(start, end)));
    if (!marked) return undefined;
    this.note.senses.learn(marked.form);
    marked.scores = this.decider.scorer.scoreNeighbours(this.note, marked);
    const rest = others.filter((other) => other.last < first || other.first > marked.last);
    for (const other of rest) other.isSettled = true;
    this.decider.decide([...rest, marked]);
    return marked;
  }

  /** The first pass, which leaves the note with the meanings of its clear mentions. */
  glance(text: string, setting?: Placing, definitions: readonly Definition[] = []): Mention[] {
    const { tokens, meanings, senses } = this.note.read(text, setting);
    const { detector, decider } = this;
    this.note.definitions = definitions.length;
    if (this.#definitions.size > 0) this.#definitions.clear();
    const hasOwnForms = !this.#definedForms.replace(definitions).isEmpty || !this.#pins.isEmpty;
    const mentions: Mention[] = [];
    for (let token = MARGIN, opening = 0; token < tokens.limit; token++) {
      if (opening < token) opening = detector.nextOpening(token);
      if (!hasOwnForms) token = opening;
      let mention = token === opening && token < tokens.limit ? detector.mentionAt(token) : undefined;
      if (hasOwnForms) mention = this.#withPin(token, this.#withDefinition(token, mention));
      if (!mention) continue;
      const { form, priors, first, last } = mention;
      token = last;
      const best = decider.glance(mention);
      if (best === priors.word && mention.isSettled && !mention.pin?.isBinding) continue;
      if (mentions.push(mention) > LIMITS.mentions) throw new MentionLimitError();
      if (best === priors.word || best >= form.count || mention.chances[best] < CLEAR) continue;
      meanings.set(first, last, senses.head[form.firstSense + best], senses.second[form.firstSense + best]);
    }
    return mentions;
  }

  /** A form that the note defines need not be in the lexicon. Of two spans, the longer is read. */
  #withDefinition(first: number, proposed: Mention | undefined): Mention | undefined {
    const found = this.#definedForms.mentionAt(this.note.tokens, first);
    if (!found) return proposed;
    const listed = proposed ?? this.detector.mentionAt(first);
    const { defined, last } = found;
    if (listed && listed.last > last && defined.start !== this.note.tokens.start[first]) return listed;
    const mention = listed?.last === last ? listed : this.detector.unlistedMention(first, last);
    const { form, priors } = mention;
    const byForm = this.#definitions.getOrInsertComputed(defined, () => new Map());
    mention.definition = byForm.getOrInsertComputed(form, () => {
      const { longForm, start, cost, guess } = defined;
      const { sense, cui, isUsual, capitalised, names } = this.#wordings(longForm).getOrInsertComputed(
        `${form.index} ${defined.shortForm}`,
        () => wordingOf(this.#model, form.senses, defined, this.#scratch),
      );
      const candidate = sense !== ABSENT && priors.chances[sense] > 0 ? sense : priors.chances.length;
      return { longForm, start, cost, guess, sense, cui, isUsual, capitalised, names, candidate, rivalFit: 0 };
    });
    return mention;
  }

  /** Written otherwise than in its rule, a pinned form may still be a plain word. */
  #withPin(first: number, found: Mention | undefined): Mention | undefined {
    const { tokens } = this.note;
    const pin = this.#pins.isEmpty ? undefined : this.#pins.pinAt(first);
    if (!pin) return found;
    const proposed = found ?? this.detector.mentionAt(first);
    if (proposed && proposed.last > pin.last) return proposed;
    const mention = proposed?.last === pin.last ? proposed : this.detector.unlistedMention(first, pin.last);
    const flags = first === pin.last ? this.#model.wordFlags[tokens.id[first]] : 0;
    const mayBeName = (flags & PROPER_NAME) !== 0 || this.#model.idf[tokens.id[first]] >= RARE_IDF;
    pin.isBinding ||= !(flags & ORDINARY) || (mayBeName && tokens.kind[first] !== TITLE);
    if (mention.form === this.detector.forms.anyForm.form) {
      const runsOn = tokens.kind[pin.last + 1] <= NUMBER && tokens.isGlued(pin.last + 1);
      if (runsOn || !(pin.isBinding || tokens.kind[first] === UPPER)) return proposed;
    }
    mention.pin = pin;
    return mention;
  }
}
