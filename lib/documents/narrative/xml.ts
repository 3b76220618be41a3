import { InputError } from "../../io/input-error.ts";
import { parseXml, XmlDepthError, XmlSizeError } from "../../io/xml.ts";
import type { XmlElement } from "../../io/xml-element.ts";
import type { Refusal } from "./outcome.ts";

/** The root element of XML in an attachment, or why it has none. */
export function readXml(source: string): XmlElement | Refusal {
  try {
    return parseXml(source, "attachment");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (error instanceof XmlSizeError) return "past markupNodes";
    return error instanceof XmlDepthError ? "too-deep" : "malformed";
  }
}
