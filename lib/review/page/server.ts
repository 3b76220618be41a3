import { useEffect, useState } from "preact/hooks";
import { inMegabytes, LIMITS } from "../../io/limits.ts";
import type { Calls, FileView } from "../api/views.ts";
import { watch } from "./messages.tsx";
import { siteChanges } from "./state.ts";

async function post(path: string, body: BodyInit): Promise<Response> {
  // A file's own type would have a failure answered in XML.
  const headers = { "content-type": "application/octet-stream" };
  const response = await fetch(`/review/${path}`, { method: "POST", body, headers }).catch(() => {
    throw new Error("Longhand does not answer. Is “longhand serve” still running?");
  });
  if (!response.ok) throw new Error((await response.json()).issue[0].diagnostics);
  return response;
}

export async function call<Name extends keyof Calls>(name: Name, request: Calls[Name][0]): Promise<Calls[Name][1]> {
  return (await post(name, JSON.stringify(request))).json();
}

export async function upload(content: Blob, name: string): Promise<FileView> {
  if (content.size > LIMITS.documentBytes) {
    throw new Error(`${name}: larger than the limit of ${inMegabytes(LIMITS.documentBytes)}`);
  }
  return (await post(`open?${new URLSearchParams({ name })}`, content)).json();
}

export async function enrichedFile(file: string): Promise<Blob> {
  return (await post("fhir", JSON.stringify({ file }))).blob();
}

/**
 * The server's answer, asked for again when the site changes or one of `inputs` does, and for as long as it says that it
 * is not done. The last answer is shown meanwhile, and one that comes too late is dropped.
 */
export function useAnswer<Answer>(ask: () => Promise<Answer>, inputs: unknown[] = []): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const changes = siteChanges.value;
  useEffect(() => {
    let isWanted = true;
    void watch(async () => {
      for (let isDone = false; isWanted && !isDone; ) {
        const fresh = await ask();
        if (isWanted) setAnswer(fresh);
        isDone = Object(fresh).isDone !== false;
      }
    });
    return () => {
      isWanted = false;
    };
  }, [changes, ...inputs]);
  return answer;
}
