import type { SiteEntry } from "../../../language/lexicon/site-lexicon.ts";
import type { Model } from "../../../language/model/model.ts";
import { Harvest } from "./harvest.ts";
import { searchModel } from "./search-model.ts";

/** A decision is previewed, checked and then put into effect, all with one model that is slow to compile. */
const lately = new Map<string, Model>();
const MOST_REMEMBERED = 2;

/** A model with rows of a site's lexicon added. As with rules, its results name the version that it is made from. */
export function withEntries(model: Model, entries: readonly SiteEntry[]): Model {
  const name = JSON.stringify([model.version, entries]);
  let extended = lately.get(name);
  if (!extended) {
    const harvest = new Harvest();
    for (const entry of entries) harvest.list({ ...entry, isBulk: false });
    extended = { ...searchModel(model, harvest), version: model.version };
  }
  lately.delete(name);
  lately.set(name, extended);
  for (const oldest of [...lately.keys()].slice(0, -MOST_REMEMBERED)) lately.delete(oldest);
  return extended;
}
