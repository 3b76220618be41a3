/** The security labels that an element or a resource bears itself. `security.ts` says whom they cover. */
import { isRestrictingCode } from "../narrative/confidentiality.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";

/** HL7's systems, whose URIs differ between releases and are sometimes left out. */
const LABEL_SYSTEMS = /^$|confidentiality|actcode|sensitivity|privacy|2\.16\.840\.1\.113883\.5\.(?:4|25)$/i;
/** DS4P's inline label, a section's confidentiality, and a Composition's further confidentiality codes. */
const LABEL_EXTENSIONS = /(?:inline-sec-label|confidentiality)$/i;

export function restricts({ system, code }: FhirObject): boolean {
  return typeof code === "string" && isRestrictingCode(code) && LABEL_SYSTEMS.test(stringOf(system) ?? "");
}

function extensionLabels(element: unknown): FhirObject[] {
  const { extension, modifierExtension } = objectOf(element);
  if (extension === undefined && modifierExtension === undefined) return [];
  return [...listOf(extension), ...listOf(modifierExtension)]
    .filter(({ url }) => LABEL_EXTENSIONS.test(stringOf(url) ?? ""))
    .flatMap(({ valueCode, valueCoding, valueCodeableConcept }) => [
      { code: valueCode },
      objectOf(valueCoding),
      ...listOf(objectOf(valueCodeableConcept).coding),
    ]);
}

export function hasRestrictingInlineLabel(...elements: unknown[]): boolean {
  return elements.some((element) => element !== undefined && extensionLabels(element).some(restricts));
}

export function labelsOn(resource: FhirObject): FhirObject[] {
  const { meta, securityLabel, confidentiality, _confidentiality } = resource;
  return [
    ...listOf(objectOf(meta).security),
    ...listOf(securityLabel).flatMap(({ coding }) => listOf(coding)),
    { code: confidentiality },
    ...extensionLabels(resource),
    ...extensionLabels(_confidentiality),
  ];
}
