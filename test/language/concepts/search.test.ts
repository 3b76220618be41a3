import { expect, it } from "vitest";
import { createAnnotator } from "../../../lib/language/annotate/annotator.ts";
import { searchConcepts } from "../../../lib/language/concepts/search.ts";
import { openDraft, readDraft } from "../../../lib/language/model/draft.ts";
import { BASE } from "../../support/site-training.ts";

it.each(["ra", "Rheumatoid Arthritis", "c0003873", "69896004", "rheumatoid"])("finds a concept by %j", (words) => {
  expect(searchConcepts(BASE, words)).toContainEqual(expect.objectContaining({ cui: "C0003873", shortForms: ["RA"] }));
});

it.each(["", " ?"])("finds nothing for %j", (words) => expect(searchConcepts(BASE, words)).toEqual([]));

it("lends the starter model's codes and names to a model that has none", () => {
  const {
    space: { terminology, ...space },
    ...draft
  } = readDraft(BASE);
  const annotator = createAnnotator(openDraft({ ...draft, space }));
  expect(annotator.annotate("History of GERD.")[0].codes).toMatchObject([{ code: "235595009" }]);
  expect(annotator.conceptsIn("hypertension", [])).toEqual([{ cui: "C0020538", name: "hypertension" }]);
});
