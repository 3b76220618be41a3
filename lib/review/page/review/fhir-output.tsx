import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { FileView } from "../../api/views.ts";
import { download, NotRead } from "../controls.tsx";
import { watch } from "../messages.tsx";
import { enrichedFile } from "../server.ts";
import { count } from "../wording.ts";
import { saved } from "./state.ts";

const SHOWN_CHARACTERS = 200_000;

export const stemOf = (name: string): string => name.replace(/\.\w+(\.gz)?$/i, "");

interface Output {
  of: FileView;
  bytes: Blob;
  /** Without most of each attachment's base64, which would push the extensions out of sight. */
  text: string;
  isShortened: boolean;
}

async function outputOf(file: FileView): Promise<Output> {
  await saved;
  const bytes = await enrichedFile(file.id);
  const whole = await bytes.text();
  const text = whole.replace(/[A-Za-z0-9+/=]+/g, (run) => (run.length < 128 ? run : `${run.slice(0, 48)}…`));
  return { of: file, bytes, text, isShortened: text.length < whole.length };
}

export function FhirOutput({ file }: { file: FileView }): VNode {
  const [last, setLast] = useState<Output>();
  const [shown, setShown] = useState(SHOWN_CHARACTERS);
  useEffect(() => {
    let isWanted = true;
    void watch(() => outputOf(file).then((fresh) => isWanted && setLast(fresh)));
    return () => {
      isWanted = false;
    };
  }, [file]);
  const output = last?.of === file ? last : undefined;

  function save({ bytes, text }: Output): void {
    const extension = /^\s*</.test(text) ? "xml" : /\.(ndjson|jsonl)/i.test(file.name) ? "ndjson" : "json";
    download(bytes, `${stemOf(file.name)}.enriched.${extension}`);
  }

  return (
    <div class="card sheet">
      <div class="row sheet-bar">
        <p class="soft">
          {output ? `${count(output.bytes.size)} bytes` : "Enriching…"}
          {output?.isShortened && ". Attachments are shortened here, and whole in the download"}
        </p>
        <button type="button" disabled={!output} onClick={() => output && save(output)}>
          Download
        </button>
      </div>
      <NotRead causes={file.problems} open />
      <section class="code" aria-label="FHIR output" translate={false}>
        {output?.text.slice(0, shown)}
      </section>
      {output && output.text.length > shown && (
        <button type="button" class="quiet more" onClick={() => setShown(shown * 2)}>
          Show more ({count(output.text.length - shown)} characters left)
        </button>
      )}
    </div>
  );
}
