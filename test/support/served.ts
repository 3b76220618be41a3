import { onTestFinished } from "vitest";
import { LocalStack, type ServeOptions } from "../../lib/cli/local-stack/local-stack.ts";
import { startServer } from "../../lib/cli/local-stack/server.ts";
import type { FileView } from "../../lib/review/api/views.ts";
import type { Environment } from "../../lib/service/stack/config.ts";
import { scratchFolder } from "./scratch-folder.ts";

/** The local stack on a free loopback port, stopped when the running test ends. */
export async function serve(options: Partial<ServeOptions> = {}, environment: Environment = {}) {
  const data = options.data ?? scratchFolder();
  const log: string[] = [];
  const stack = await LocalStack.start({ ...options, data }, environment, (...line) => log.push(JSON.stringify(line)));
  const { url, close } = await startServer(stack, 0, options.notes);
  const stop = async () => {
    close();
    await stack.stop();
  };
  onTestFinished(stop);

  const post = (path: string, body, headers = {}) => fetch(url + path, { method: "POST", body, headers });
  const answerOf = async (response: Response) => {
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.issue[0].diagnostics);
    return answer;
  };
  const call = async (name: string, request = {}) => answerOf(await post(`/review/${name}`, JSON.stringify(request)));
  const open = async (content, name = "Pasted note"): Promise<FileView> =>
    answerOf(await post(`/review/open?name=${name}`, content));
  const enrich = async (resource: object) => answerOf(await post("/$enrich", JSON.stringify(resource)));
  return { url, data, log, stack, stop, post, call, open, enrich };
}

/** Where a form first stands in an open file. */
export function placeOf({ id, passages }: FileView, form: string) {
  const passage = passages.findIndex(({ text }) => text.includes(form));
  const start = passages[passage].text.indexOf(form);
  return { file: id, passage, start, end: start + form.length };
}

export function marksOf({ passages }: FileView) {
  return passages.flatMap(({ text, marks }) =>
    marks.map((mark) => [text.slice(mark.start, mark.end), mark.status, mark.expansion]),
  );
}
