import type { CapabilityStatement } from "@medplum/fhirtypes";
import manifest from "../../../package.json" with { type: "json" };

const STARTED = new Date().toISOString();

export function capabilityStatement(url: string): CapabilityStatement {
  return {
    resourceType: "CapabilityStatement",
    status: "active",
    date: STARTED,
    kind: "instance",
    software: { name: "Longhand", version: manifest.version },
    implementation: { description: manifest.description, url },
    fhirVersion: "4.0.1",
    format: ["json", "xml"],
    rest: [
      {
        mode: "server",
        operation: [{ name: "enrich", definition: "https://fhir.longhand.dev/OperationDefinition/enrich" }],
      },
    ],
  };
}
