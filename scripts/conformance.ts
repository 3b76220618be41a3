// What is derived from the conformance resources in infra/fhir: each extension's snapshot, the Bundle of them all, and the views.
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { readJson } from "@medplum/definitions";
import type { Bundle, ElementDefinition, Resource, StructureDefinition } from "@medplum/fhirtypes";
import { viewFiles } from "./views.ts";

const BUNDLE = "infra/fhir/Bundle-conformance.json";

/** FHIR's own elements of an Extension, by id, without their prose. */
function baseElements(): Map<string, ElementDefinition> {
  const { entry = [] } = readJson("fhir/r4/profiles-types.json") as Bundle<StructureDefinition>;
  const elements = entry.find(({ resource }) => resource?.id === "Extension")?.resource?.snapshot?.element ?? [];
  return new Map(
    elements.map(({ path, representation, short, min, max, base, type, constraint, slicing }) => {
      const rules = constraint?.map(({ key, severity, human, expression }) => ({ key, severity, human, expression }));
      return [path, { path, representation, slicing, definition: short, min, max, base, type, constraint: rules }];
    }),
  );
}

/** Lays the differential over the base: https://hl7.org/fhir/R4/profiling.html#snapshot */
function snapshotOf({ differential }: StructureDefinition, base: Map<string, ElementDefinition>): ElementDefinition[] {
  const stated = differential?.element ?? [];
  const element = (id: string, baseId: string): ElementDefinition => {
    const inherited = base.get(baseId) as ElementDefinition;
    const own = stated.find((one) => one.id === id);
    const constraint = [...(inherited.constraint ?? []), ...(own?.constraint ?? [])];
    return {
      id,
      ...inherited,
      ...(own?.sliceName && { slicing: undefined }),
      ...(own?.short && { definition: own.short }),
      ...own,
      path: id.replace(/:\w+/g, ""),
      constraint: constraint.length > 0 ? constraint : undefined,
    };
  };
  const extension = (id: string, baseId: string): ElementDefinition[] => [
    element(id, baseId),
    element(`${id}.id`, "Extension.id"),
    element(`${id}.extension`, "Extension.extension"),
    ...stated
      .filter((one) => one.id === `${id}.extension:${one.sliceName}`)
      .flatMap((slice) => extension(String(slice.id), "Extension.extension")),
    element(`${id}.url`, "Extension.url"),
    element(`${id}.value[x]`, "Extension.value[x]"),
  ];
  return extension("Extension", "Extension");
}

/** The files as they should be, by path. */
export function derivedFiles(): Record<string, object> {
  const base = baseElements();
  const files: Record<string, Resource> = {};
  // In an order in which each resource follows those that it names.
  const types = ["CodeSystem", "ValueSet", "StructureDefinition", "OperationDefinition", "SearchParameter"];
  const entry = types
    .flatMap((type) => globSync(`infra/fhir/${type}-*.json`).sort())
    .map((path) => {
      let resource = JSON.parse(readFileSync(path, "utf8"));
      if (resource.resourceType === "StructureDefinition") {
        const { differential, ...rest } = resource;
        resource = files[path] = { ...rest, snapshot: { element: snapshotOf(resource, base) }, differential };
      }
      // By URL, since not every server lets a client choose an id.
      const request = { method: "PUT", url: `${resource.resourceType}?url=${resource.url}` } as const;
      return { resource: { ...resource, id: undefined }, request };
    });
  return { ...files, ...viewFiles(), [BUNDLE]: { resourceType: "Bundle", type: "batch", entry } };
}

if (import.meta.main) {
  for (const [path, resource] of Object.entries(derivedFiles())) writeFileSync(path, JSON.stringify(resource, null, 2));
}
