import { expect, it } from "vitest";
import { knownTo } from "../../../lib/language/model/known.ts";
import { loadModel } from "../../../lib/language/model/load.ts";
import { NO_WORD } from "../../../lib/language/text/clean/repair.ts";
import { CleanView } from "../../../lib/language/text/clean/view.ts";
import { forAll, soupOf } from "../../support/seeded.ts";

const known = knownTo(await loadModel());
const cleaned = (text) => CleanView.of(text, known)?.text.replaceAll(NO_WORD, "_").replace(/ +/g, " ").trim();

it.each([
  [String.raw`\H\CKD\N\\.br\I\T\D\X0D0A\a\F\b\.sk3\c`, "CKD \nI&D\r\na|b c"],
  [String.raw`A:\nHTN\r\nP:\tCKD 5 \u00b5g h\/o_x000D_x`, "A:\nHTN\n\nP:\tCKD 5 µg h/o\rx"],
  ["\x1b[31mHTN\x1b[0m 5 mg\0\0\n", "HTN 5 mg\0\0"],
  [String.raw`fall d\t CVA`, "fall d/t CVA"],
  ['<p class="a">H<b>TN</b><s>MS</s>CKD<sup>2</sup><br/>I&amp;amp;D 5&#181;g m<sup>2</sup>', "HTN CKD \nI&D 5µg m2"],
  ["abdom-\r\n  inal ABDOM-\nINAL cath-\neterisations", "abdominal ABDOMINAL catheterisations"],
  ["PHQ-\n9 mg/\r\ndL mg\n/dL", "PHQ-9 mg/dL mg/dL"],
  ["med\xad\nications temp\x1ferature cath\u200beter PHQ\x1e9", "medications temperature catheter PHQ-9"],
  ["Aﬁb paƟent SpO₂ kg/m² CKD² ＨＴＮ 5 ㎍ \uf06dg", "Afib patient SpO2 kg/m2 CKD² HTN 5 μg µg"],
  ["Âµg Î¼g Ã‚Âµg ptâ€™s pt‚Äôs pt\x92s", "µg μg µg pt’s pt’s pt’s"],
  ["pa\ufffdent veri\0ed le(cid:12) paï¿½ent \ufffdCHF\ufffd", "_ _ _ _ \ufffdCHF\ufffd"],
  ["50 \ufffdg 50\ufffdg 5/\ufffdL 50 ?g 5\ufffdmg", "50 _ 50_ 5/_ 50 _ 5\ufffdmg"],
  ["P L A N   O F   C A R E\nH i s t o r y", "PLAN OF CARE\nHistory"],
  ["@PMH@ @LASTLAB(NA,K)@ {{pt.dob}} {CHF/COPD:304} «MRN» %DOB% HTN", "_ _ _ _ _ _ HTN"],
  ["2022-04-09T14:20:00Z SP-24-01877 B.PT.RA.7A02", "2022-04-09 14:20:00 _ _"],
])("reads %j", (text, expected) => expect(cleaned(text)).toBe(expected));

it.each([
  "HR <60 and BP >90, s/p I&D; H&P; 2L@HS, T 37.2° ≥ 5 µg “ok”",
  "HIV-\npt denies, nausea-\nabd soft, COVID-\n2. HTN, w/\nCP",
  String.raw`n\v, s\p CABG, saved in C:\notes\temp`,
  "A x O x 3, R L R L, strength 5/5, I.V.F. Q.I.D. S1.S2.S3",
])("leaves %j as it is", (text) => expect(cleaned(text)).toBeUndefined());

it("gives each word of the view a place in the source, in order", () =>
  forAll(
    soupOf("RA", " ", "<b>", "\\T\\", "-\n", "\xad", "Âµ", "ﬁ", "㎍", "&amp;", "\\n", "\ufffd", "inal", "😀"),
    (source) => {
      const view = CleanView.of(source, known);
      if (!view) return;
      const found = Array.from(view.text.matchAll(/RA|inal|μ|g/g), ({ 0: word, index }) => {
        return { start: index, end: index + word.length, word };
      });
      let reached = 0;
      for (const { start, end, text, word } of view.restore(found)) {
        expect(start).toBeGreaterThanOrEqual(reached);
        expect([word, "㎍"]).toContain(text);
        expect(source.slice(start, end)).toBe(text);
        reached = end;
      }
    },
  ));
