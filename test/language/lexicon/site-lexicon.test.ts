import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../../lib/io/input-error.ts";
import { openSiteLexicon } from "../../../lib/language/lexicon/site-lexicon.ts";

/** In chunks of `size` bytes, which cut through rows and characters. */
function open(content, size = 4096) {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
    bytes.subarray(n * size, (n + 1) * size),
  );
  return openSiteLexicon(chunks, "ours");
}

async function read(content, size?) {
  const lexicon = await open(content, size);
  const entries = [];
  if (lexicon.kind === "mrconso") await lexicon.checkCuis([]);
  else for await (const entry of lexicon.entries) entries.push(entry);
  return { kind: lexicon.kind, entries };
}

describe("a spreadsheet", () => {
  const clean = 'abbreviation,expansion,cui\nRA,room air,C0000001\nMD,"Ménière disease, left",\n';
  const entries = [
    { abbreviation: "RA", expansion: "room air", cui: "C0000001" },
    { abbreviation: "MD", expansion: "Ménière disease, left" },
  ];

  it("gives the cues of a row that has any", async () => {
    const sheet = 'Abbreviation,Expansion,Cue words\nSOB,side of bed,"sat; min assist, dangle;"\nRA,room air,-\n';
    expect((await read(sheet)).entries).toStrictEqual([
      { abbreviation: "SOB", expansion: "side of bed", cues: ["sat", "min assist", "dangle"] },
      { abbreviation: "RA", expansion: "room air" },
    ]);
  });

  it.each([
    ["as it is", clean],
    ["with a BOM and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
    ["with CR alone", clean.replaceAll("\n", "\r")],
    ["as UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["gzipped", gzipSync(clean)],
    ["under a title, with empty rows", `Ward 5 "shorthand",,\n,,\n${clean},,\n\n`],
    ["under Excel's sep line", "sep=;\nAbbreviation;Expansion;CUI\nRA;room air;c0000001\nMD;Ménière disease, left;N/A"],
    [
      "with other headings and columns",
      "Notes\tUMLS CUI\tLong form\tShort form\nx\tC0000001\t room  air\tRA\n\t\tMénière disease, left\tMD",
    ],
    ["with its header repeated", clean.replace("MD", "abbreviation,expansion,cui\nMD")],
  ])("is read %s", async (_, content) => {
    expect(await read(content)).toEqual({ kind: "spreadsheet", entries });
  });

  it("drops the apostrophe that keeps +ve from being a formula, and keeps NA as a short form", async () => {
    const { entries } = await read("abbreviation,expansion\n'+ve,positive\nNA,not applicable");
    expect(entries.map(({ abbreviation }) => abbreviation)).toEqual(["+ve", "NA"]);
  });

  it.each([
    ["RA,room air\n", "ours: no header row"],
    ["PK\x03\x04", "ours: a workbook or ZIP archive; save it as CSV"],
    ["abbreviation,expansion\nRA,\n", "line 2: the expansion is empty"],
    ["abbreviation,expansion\n#NAME?,positive\n", "line 2: a cell holds a formula error"],
    ["abbreviation,expansion\nRA,atrium, right\n", "line 2: more cells than the header has"],
    ["abbreviation,expansion,cui\nRA,atrium, right\n", "line 2: the cui is not a C and seven digits"],
    ['abbreviation,expansion\nRA,"room air\n', "a quotation mark is never closed"],
    ["abbreviation,expansion,expansion\n", "two columns are named expansion"],
    [Buffer.from("abbreviation,expansion\nMD,Ménière\n", "latin1"), "line 2: not UTF-8"],
  ])("is refused with the cause: %j", async (content, cause) => {
    await expect(read(content)).rejects.toThrow(cause);
  });

  it("gives back any entries that a CSV writer saved, however the bytes arrive", async () => {
    const cell = fc.stringMatching(/^[a-zé][a-zA-Z0-9é,;"|/.-]{0,8}(?: [a-z"]{1,8}){0,2}$/);
    const rows = fc.array(fc.record({ abbreviation: cell, expansion: cell }), { minLength: 1 });
    const options = fc.record({
      delimiter: fc.constantFrom(",", ";", "\t", "|"),
      record_delimiter: fc.constantFrom("\n", "\r\n"),
      quoted: fc.boolean(),
      bom: fc.boolean(),
    });
    await fc.assert(
      fc.property(rows, options, fc.integer({ min: 1, max: 60 }), async (entries, saved, size) => {
        expect((await read(stringify(entries, { ...saved, header: true }), size)).entries).toEqual(entries);
      }),
      { seed: 7 },
    );
  });
});

it("reads the Meta-Inventory, taking a CUI only where it gives one", async () => {
  const rows = [
    "GroupID|RecordID|SF|SFUI|NormSF|LF|LFUI|NormLF|Source|Modified|UMLS.CUI",
    "G1|R1|O.C.|S1|oc|oral contraceptives|L1|oral contraceptive|Vanderbilt||c0000001",
    'G2|R2|RA|S2|ra|room air|L2|room air|Vanderbilt|modified|"c0000002|c0000003"',
    "G3|R3||S3||no short form|L3|no short form|ADAM||",
  ];
  expect(await read(rows.join("\n"))).toEqual({
    kind: "meta-inventory",
    entries: [
      { abbreviation: "O.C.", expansion: "oral contraceptives", cui: "C0000001" },
      { abbreviation: "RA", expansion: "room air" },
    ],
  });
});

describe("LRABR", () => {
  const rows = ["E0000001|AA|acronym|E0000002|achievement age|", "E0000003|chole|abbreviation||cholecystectomy|"];

  it("gives its acronyms and abbreviations", async () => {
    expect(await read(rows.join("\r\n"))).toEqual({
      kind: "lrabr",
      entries: [
        { abbreviation: "AA", expansion: "achievement age" },
        { abbreviation: "chole", expansion: "cholecystectomy" },
      ],
    });
  });

  it.each([`${rows[0]}\nE0000003|chole`, rows.join("\r")])(
    "is refused when a row is cut off or runs on",
    async (text) => {
      await expect(read(text)).rejects.toThrow("not a row of LRABR");
    },
  );
});

describe("MRCONSO", () => {
  const atom = (cui, term, { language = "ENG", status = "S", suppress = "N" } = {}) =>
    `${cui}|${language}|${status}|L1|PF|S1|Y|A1||M1|D1|MSH|MH|D1|${term}|0|${suppress}|256|`;
  const atoms = [
    atom("C0000001", "Room Air"),
    atom("C0000002", "Cold", { status: "P" }),
    atom("C0000003", "cold"),
    atom("C0000004", "discharge"),
    atom("C0000005", "Discharges"),
    atom("C0000006", "old name", { suppress: "O" }),
    atom("C0000007", "pain", { language: "FRE" }),
  ];

  it.each([
    ["room air", undefined, "filled", "C0000001"],
    ["cold", undefined, "filled", "C0000002"],
    ["discharge", undefined, "ambiguous", undefined],
    ["old name", undefined, "not-found", undefined],
    ["pain", undefined, "not-found", undefined],
    ["room air", "C0000001", "confirmed", "C0000001"],
    ["room air", "C0000002", "conflict", "C0000002"],
    ["ambient air", "C0000001", "unconfirmed", "C0000001"],
    ["room air", "C0000009", "absent", "C0000009"],
  ])("judges %j with the CUI %s as %s", async (expansion, given, verdict, cui) => {
    const lexicon = await open(atoms.join("\r\n"), 50);
    const [check] = await lexicon.checkCuis([{ expansion, cui: given }]);
    expect([check.verdict, check.cui]).toEqual([verdict, cui]);
  });

  it.each([`${atoms[0]}\n${atoms[1].slice(0, 30)}`, atoms.join("\r")])(
    "is refused when a row is cut off or runs on",
    async (text) => {
      await expect(read(text)).rejects.toThrow("not a row of MRCONSO.RRF");
    },
  );
});

it("reads or refuses any damaged file, and never crashes", async () => {
  const files = fc.constantFrom(
    'abbreviation,expansion,cui\nRA,"room air",C0000001\n',
    "RecordID|SF|LF\nR1|RA|room air\n",
    "E0000001|AA|acronym|E0000002|achievement age|\n".repeat(2),
    "C0000001|ENG|P|L1|PF|S1|Y|A1||M1|D1|MSH|MH|D1|Room Air|0|N||\n".repeat(2),
  );
  const noise = fc.string({ unit: fc.constantFrom(...'",|\t\r\n\0é') });
  await fc.assert(
    fc.property(files, fc.nat(120), fc.nat(9), noise, async (file, at, cut, inserted) => {
      const result = await read(file.slice(0, at) + inserted + file.slice(at + cut)).catch((error) => error);
      expect(
        result instanceof InputError || result.entries.every((entry) => entry.abbreviation && entry.expansion),
      ).toBe(true);
    }),
    { seed: 11, numRuns: 300 },
  );
});
