import type { Calls, FileView } from "../api/views.ts";

async function post(path: string, body: BodyInit): Promise<Response> {
  const response = await fetch(`/review/${path}`, { method: "POST", body }).catch(() => {
    throw new Error("Longhand does not answer. Is “longhand serve” still running?");
  });
  if (!response.ok) throw new Error((await response.json()).issue[0].diagnostics);
  return response;
}

export async function call<Name extends keyof Calls>(name: Name, request: Calls[Name][0]): Promise<Calls[Name][1]> {
  return (await post(name, JSON.stringify(request))).json();
}

export async function upload(content: Blob | string, name: string): Promise<FileView> {
  return (await post(`open?${new URLSearchParams({ name })}`, content)).json();
}

export async function enrichedFile(file: string): Promise<Blob> {
  return (await post("fhir", JSON.stringify({ file }))).blob();
}
