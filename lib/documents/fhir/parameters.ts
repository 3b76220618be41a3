import { InputError } from "../../io/input-error.ts";
import { sourceOfMember } from "../../io/json-spans.ts";
import { childElements } from "../../io/xml-element.ts";
import { listOf, objectOf } from "./elements.ts";
import { parseResource, type ResourceSource } from "./source.ts";
import { attribute } from "./xml-view.ts";

const PLACE = "Parameters.parameter.resource";

/** An element that is cut out of a document must declare the namespaces that it inherited. */
async function xmlAt(text: string, index: number): Promise<string> {
  const { parseXml } = await import("../../io/xml.ts");
  const root = parseXml(text, PLACE);
  const [inner] = childElements(childElements(childElements(root, "parameter")[index], "resource")[0]);
  const inherited = Object.entries(root.attributes)
    .filter(([name]) => name.startsWith("xmlns") && !(name in inner.attributes))
    .map(([name, value = ""]) => attribute(name, value));
  const nameEnd = inner.start + `<${inner.prefix}${inner.name}`.length;
  return text.slice(inner.start, nameEnd) + inherited.join("") + text.slice(nameEnd, inner.end);
}

/** What an operation is to work on: the request's body, or the `resource` parameter when the body is Parameters. */
export async function operandOf(body: ResourceSource): Promise<ResourceSource> {
  if (body.resource.resourceType !== "Parameters") return body;
  const parameters = listOf(body.resource.parameter);
  const [index, ...others] = parameters.flatMap(({ name }, at) => (name === "resource" ? [at] : []));
  if (others.length > 0 || typeof objectOf(parameters[index]?.resource).resourceType !== "string") {
    throw new InputError('Parameters must have one parameter named "resource", which holds a resource or Bundle');
  }
  const text = body.print({});
  if (body.format === "xml") return parseResource(await xmlAt(text, index), PLACE);
  const steps = Array.isArray(body.resource.parameter) ? ["parameter", `${index}`] : ["parameter"];
  return parseResource([...steps, "resource"].reduce(sourceOfMember, text), PLACE);
}
