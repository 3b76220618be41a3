import { findKey } from "../lexicon/form-trie.ts";
import { ANY_NUMBER, shortFormKey } from "../lexicon/short-form.ts";
import type { Known } from "../text/clean/repair.ts";
import { ABSENT } from "../text/int-table.ts";
import { UNSEEN_WORD } from "../text/token-ids.ts";
import { MARGIN, Tokens } from "../text/tokens.ts";
import type { Model } from "./model.ts";

/** The words and short forms of a model, by which a broken word is told from two whole ones. */
export function knownTo(model: Model): Known {
  const tokens = new Tokens(model.vocabulary);
  const isListed = (key: string): boolean => findKey(model, key) !== ABSENT;
  return {
    isWord: (written) => tokens.read(written).id[MARGIN] !== UNSEEN_WORD,
    isShortForm(written) {
      const key = shortFormKey(written);
      return isListed(key) || isListed(key.replace(/\d+/g, ANY_NUMBER));
    },
  };
}
