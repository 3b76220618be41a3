import { expect, it } from "vitest";
import { isForeignText } from "../../../lib/documents/narrative/language.ts";
import { documentReference, enrich, xhtml } from "../../support/notes.ts";

const FRENCH = "Patiente suivie pour une IRC depuis deux ans, avec une HTA traitée.";

it.each([
  FRENCH,
  FRENCH.toUpperCase(),
  "Die Patientin berichtet, dass sie seit gestern Fieber hat.",
  "Paciente con IRC en diálisis, sin fiebre.",
  "Il paziente è ricoverato per una IRC, senza febbre.",
  "Doente com dor torácica há dois dias, sem febre.",
  "Patiënt heeft sinds gisteren koorts en is bekend met COPD.",
  "Pacjent zgłasza ból w klatce piersiowej od wczoraj.",
  "Пациент жалуется на боль в груди, ЭКГ без изменений.",
  "患者主诉胸痛三天，CT 未见异常。",
])("%s is foreign", async (text) => expect(await isForeignText(text)).toBe(true));

it.each([
  "ha x2d, no si, le edema, od/ou clear, seen in er et dc",
  "LA dil, DES to LAD, SI neg, LE edema, UN nl, EST CrCl 40",
  "欧阳小明 HTN CKD DM",
  "amlodipine 5 mg, atorvastatin 40 mg, metformina per os",
  "Sjögren, Ménière, Guillain-Barré, café au lait, de Quervain",
  "fiancée present, naïve to opioids, 50 µg fentanyl, β-blocker, TNF-α",
  'CC: "me duele mucho la cabeza desde hace una semana" HTN DM',
  "patientâ€™s TSH nl, doesnâ€™t smoke, 50 Âµg",
  "Pt seen with interpreter for HTN and was given this: Tome una pastilla por la mañana con agua, sin alcohol.",
])("%s is English", async (text) => expect(await isForeignText(text)).toBe(false));

it("marks the note, and also the sections of a Composition that are too short to tell", async () => {
  const outcomes = async (resource) => (await enrich(resource)).notes[0].narratives.map(({ outcome }) => outcome);
  expect(await outcomes(documentReference(FRENCH, "on RA"))).toEqual(["other-language", "read"]);
  const section = [FRENCH, "IRC stade 3"].map((text) => ({ text: xhtml(text) }));
  expect(await outcomes({ resourceType: "Composition", section })).toEqual(["other-language", "other-language"]);
});
