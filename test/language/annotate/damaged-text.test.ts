import { expect, it } from "vitest";
import { enrichResource, openAnnotator } from "../../../lib/index.ts";
import { documentReference, inline } from "../../support/notes.ts";
import { pageOf, pdfOf } from "../../support/pdf.ts";

const annotator = await openAnnotator();

it.each([
  [String.raw`Abscess treated by I\T\D.\.br\Known HTN.`, { "I\\T\\D": /incision and drainage/, HTN: /hypertension/ }],
  ["Has abdom-\ninal pain and a h/\no asthma.", { "h/\no": /history of/ }],
  ["The pa\ufffdent takes levothyroxine 50 Âµg daily.", { Âµg: /microgram/ }],
  ["Takes levothyroxine 50 \ufffdg daily.", {}],
  ["<P>Known Aﬁb.<BR>@PMH@", { Aﬁb: /atrial fibrillation/ }],
])("finds in %j only what was meant, where it is written", (note, expected) => {
  const mentions = annotator.annotate(note);
  expect(mentions.map(({ start, end }) => note.slice(start, end))).toEqual(Object.keys(expected));
  for (const { text, expansion } of mentions) expect(expansion).toMatch(expected[text]);
});

it.each([
  ["text/html", '<p>Levothyroxine 50 <font face="Symbol">m</font>g daily.</p>'],
  ["text/rtf", String.raw`{\rtf1{\fonttbl{\f1\fcharset2 Symbol;}}Levothyroxine 50 {\f1 m}g daily.}`],
  ["text/plain", Buffer.from("Levothyroxine 50 µg daily.", "latin1")],
  ["application/pdf", pdfOf(pageOf("The pa~ent has abdom-", "inal pain. Levothyroxine 50 mcg daily."))],
])("writes micrograms, and nothing else, for %s", async (type, content) => {
  const { resource } = await enrichResource(documentReference(inline(content, type)), { annotator });
  const expansions = JSON.stringify(resource).match(/(?<="expansion","valueString":")[^"]*/g);
  expect(expansions).toEqual([expect.stringMatching(/^microgram/)]);
});
