import { readFileSync } from "node:fs";
import { evalFhirPathTyped, indexStructureDefinitionBundle, validateResource } from "@medplum/core";
import { readJson } from "@medplum/definitions";
import { Fhir } from "fhir";
import { packageFile } from "../../lib/io/package-root.ts";

indexStructureDefinitionBundle(readJson("fhir/r4/profiles-types.json"));
indexStructureDefinitionBundle(readJson("fhir/r4/profiles-resources.json"));
const fhir = new Fhir();

/** Reads a conformance resource by the end of its URL, such as `ValueSet/narrative-outcome`. */
export const conformance = (url) =>
  JSON.parse(readFileSync(packageFile(`infra/fhir/${url.split("/").slice(-2).join("-")}.json`), "utf8"));

function* valueFaults(extension, rule) {
  const keys = Object.keys(extension).filter((key) => key.startsWith("value"));
  const allowed = (rule.max === "0" ? [] : rule.type).map(
    ({ code }) => `value${code[0].toUpperCase()}${code.slice(1)}`,
  );
  if (String(keys) !== String(allowed)) return yield `${rule.id}: wrong type`;
  const value = extension[keys[0]];
  if (value < (rule.minValueInteger ?? rule.minValueDecimal) || value > rule.maxValueDecimal)
    yield `${rule.id}: out of range`;
  if (rule.patternCoding && value.system !== rule.patternCoding.system) yield `${rule.id}: wrong system`;
  if (!rule.binding) return;
  const { concept } = conformance(conformance(rule.binding.valueSet).compose.include[0].system);
  if (!concept.some(({ code }) => code === value)) yield `${rule.id}: unknown code`;
}

function* extensionFaults(extension, id, elements) {
  for (const { key, expression } of elements.get(id).constraint ?? []) {
    // Medplum checks that one itself.
    if (key === "ele-1") continue;
    if (evalFhirPathTyped(expression, [{ type: "Extension", value: extension }])[0].value !== true)
      yield `${id}: ${key}`;
  }
  yield* valueFaults(extension, elements.get(`${id}.value[x]`));
  const parts = extension.extension ?? [];
  for (const slice of elements.values()) {
    const count = parts.filter(({ url }) => url === slice.sliceName).length;
    const isOwn = slice.id === `${id}.extension:${slice.sliceName}`;
    if (isOwn && (count < slice.min || count > Number(slice.max))) yield `${slice.id}: wrong count`;
  }
  for (const part of parts) {
    const partId = `${id}.extension:${part.url}`;
    yield* elements.has(partId) ? extensionFaults(part, partId, elements) : [`${partId}: not defined`];
  }
}

/** Neither library applies an extension's StructureDefinition, so that is done here. */
function profileFaults(resource) {
  const own = (resource?.extension ?? []).filter(({ url }) => url.startsWith("https://fhir.longhand.dev/"));
  return [
    ...own.flatMap((extension) => {
      const elements = new Map(conformance(extension.url).snapshot.element.map((element) => [element.id, element]));
      return [...extensionFaults(extension, "Extension", elements)];
    }),
    ...(resource?.entry ?? []).flatMap((entry) => profileFaults(entry.resource)),
  ];
}

function medplumFaults(resource) {
  try {
    validateResource(resource);
    return [];
  } catch (error) {
    const errors = error.outcome.issue.filter(({ severity }) => severity === "error");
    return errors.map(({ expression, details }) => `${expression}: ${details.text}`);
  }
}

/** Every error under FHIR R4, by two validators that miss different things, and under Longhand's own definitions. */
export function faultsOf(resource) {
  const errors = fhir
    .validate(resource, { errorOnUnexpected: true })
    .messages.filter(({ severity }) => severity === "error");
  return [
    ...medplumFaults(resource),
    ...errors.map(({ location, message }) => `${location}: ${message}`),
    ...profileFaults(resource),
  ];
}
