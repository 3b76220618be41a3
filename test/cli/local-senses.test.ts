import { describe, expect, it } from "vitest";
import { folderWith, jsonLines, longhand } from "../support/command.ts";
import { LOCAL_SENSES } from "../support/local-senses.ts";

const labelsOf = (shortForm: string, sense: string, texts: string[]) =>
  texts.map((text, n) => {
    const start = text.indexOf(shortForm);
    return { shortForm, sense, text, start, end: start + shortForm.length, patient: `${sense} ${n}` };
  });

/** Trains on one file, and gives what the model resolves a form to in each of some texts. */
function trained(option: "--labelled" | "--lexicon", content: string) {
  const cwd = folderWith({ "taught.txt": content });
  expect(longhand(["train", option, "taught.txt", "--out", "site.lhm"], { cwd }).status).toBe(0);
  return (form: string, texts: string[]): string[] => {
    const input = jsonLines(...texts.map((text) => ({ text })));
    const lines = longhand(["annotate", "--jsonl", "--model", "site.lhm"], { cwd, input }).stdout.trim().split("\n");
    return lines.map((line) => {
      const found = JSON.parse(line).abbreviations.find(({ text }) => text === form);
      return found?.status === "resolved" ? found.expansion : (found?.status ?? "nothing");
    });
  };
}

function expectLearned(read: ReturnType<typeof trained>, { form, sense, fresh, usual }): void {
  const readings = read(form, [...Object.keys(usual), ...fresh]);
  expect(readings.splice(0, Object.keys(usual).length)).toEqual(Object.values(usual));
  expect(readings.filter((reading) => reading === sense).length, form).toBeGreaterThanOrEqual(fresh.length - 1);
}

const sheet = (...rows: string[]) => ["abbreviation,expansion,cues", ...rows].join("\n");
const [CVA, SOB, IPF] = LOCAL_SENSES;

describe("a local sense resolves in new notes of its kind, and the usual one in its own", () => {
  it.each(LOCAL_SENSES)("from six patients' labels of $form", (local) => {
    expectLearned(trained("--labelled", jsonLines(...labelsOf(local.form, local.sense, local.taught))), local);
  });

  it("from six labels among some of the usual sense", () => {
    const usual = labelsOf("SOB", "shortness of breath", ["SOB on exertion.", "Worsening SOB.", "No cough or SOB."]);
    expectLearned(trained("--labelled", jsonLines(...labelsOf("SOB", SOB.sense, SOB.taught), ...usual)), SOB);
  });

  it("from a row with cues, also where the lexicon lists the usual sense", () => {
    const rows = LOCAL_SENSES.map(({ form, sense, cues }) => `${form},${sense},${cues}`);
    const read = trained("--lexicon", sheet(...rows, "CVA,cerebrovascular accident,"));
    for (const local of LOCAL_SENSES) expectLearned(read, local);
  });

  it("from a row without cues", () => {
    const read = trained("--lexicon", sheet(`IPF,${IPF.sense},`, `CVA,${CVA.sense},`));
    for (const local of [IPF, CVA]) expectLearned(read, local);
  });
});

it("a row for a rare sense that the model has leaves the usual one alone", () => {
  const read = trained("--lexicon", sheet("IPF,immature platelet fraction,"));
  expect(read("IPF", ["IPF on nintedanib", "Platelets 12, IPF 18%."])).toEqual([
    "idiopathic pulmonary fibrosis",
    "immature platelet fraction",
  ]);
});

it("a few labels in the usual sense's own company do not put it in doubt", () => {
  const taught = ["Known", "History of", "Treated", "Longstanding", "Mild", "Stable"].map(
    (opening) => `${opening} HTN and diabetes, on lisinopril.`,
  );
  const read = trained("--labelled", jsonLines(...labelsOf("HTN", "home tube nutrition", taught)));
  expect(read("HTN", ["Mother has HTN.", "HTN, hyperlipidemia and gout."])).toEqual(["hypertension", "hypertension"]);
});

it("cues tell the senses of a new form apart, and a row without any takes the rest", () => {
  const rows = ["ZQP,zero quartz pump,alarm; tubing", "ZQP,zonal quiet protocol,sleep; earplugs"];
  const texts = ["The ZQP alarmed twice.", "Earplugs given as per ZQP.", "Discussed ZQP."];
  const read = trained("--lexicon", sheet(...rows, "ZQR,zinc quota,serum; zinc", "ZQR,zonal quick review,"));
  expect(read("ZQP", texts)).toEqual(["zero quartz pump", "zonal quiet protocol", "uncertain"]);
  expect(read("ZQR", ["Serum ZQR was low.", "Discussed ZQR."])).toEqual(["zinc quota", "zonal quick review"]);
});

it("a local sense in capitals leaves the everyday word alone, even among its cues", () => {
  const read = trained("--lexicon", sheet("ALL,activity limitation level,walker; gait; therapy"));
  expect(read("ALL", ["Gait with a walker, ALL 3."])).toEqual(["activity limitation level"]);
  expect(read("all", ["Uses a walker for all gait in therapy."])).toEqual(["nothing"]);
});

it("labels teach where a form in capitals is the everyday word", () => {
  const asWord = ["was mild", "was brief", "is better", "was severe", "is gone", "was dull", "is worse", "was sharp"];
  const rows = [
    ...labelsOf(
      "IT",
      "(word)",
      asWord.map((rest) => `She had pain. IT ${rest}.`),
    ),
    ...labelsOf(
      "IT",
      "intrathecal",
      asWord.map((_, n) => `Given IT methotrexate on day ${n + 1}.`),
    ),
  ];
  const read = trained("--labelled", jsonLines(...rows));
  // An error-prone form in an order is never resolved.
  expect(read("IT", ["He had pain. IT was slight.", "Due for IT methotrexate."])).toEqual(["nothing", "uncertain"]);
});
