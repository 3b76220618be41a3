import type { ObjectStore } from "../io/stores/object-store.ts";
import type { Model } from "../language/model/model.ts";
import { required } from "../service/stack/config.ts";
import type { Services } from "../service/stack/services.ts";

export const modelsOf = (services: Services): Promise<ObjectStore> =>
  services.openStore(required(services.config.models, "MODELS"));

/** With the senses of the site's lexicon. */
export const liveModelOf = async (services: Services): Promise<Model> => (await services.site()).model;
