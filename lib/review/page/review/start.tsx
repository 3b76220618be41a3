import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { call, upload } from "../server.ts";
import { draft, open, opening } from "./state.ts";

const PASTED = "Pasted note";

function openFirst(files: FileList | null | undefined): void {
  const file = files?.[0];
  if (file) void open(file.name, () => upload(file, file.name));
}

/** A file may be dropped on any screen. */
export function listenForDrops(): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openFirst(event.dataTransfer.files);
    });
  }
}

function openPasted(event: Event): void {
  event.preventDefault();
  void open(PASTED, () => upload(new Blob([draft.value]), PASTED));
}

export function Start({ samples }: { samples: string[] }): VNode {
  const text = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  // The last note is ready to be pasted over.
  useLayoutEffect(() => {
    if (draft.peek() === "") return;
    text.current?.focus();
    text.current?.select();
  }, []);
  return (
    <section class="start" aria-labelledby="title">
      <h2 id="title">See what the shorthand means</h2>
      <p class="soft">
        Paste a note or drop a file anywhere on this page. Nothing of it is stored until you correct it.
      </p>
      <form class="card" onSubmit={openPasted}>
        <label for="text">Note</label>
        <textarea
          id="text"
          ref={text}
          rows={9}
          required
          spellcheck={false}
          autocomplete="off"
          placeholder="Pt is 98% on RA. Hx of RA, on MTX."
          value={draft.value}
          onInput={({ currentTarget }) => {
            draft.value = currentTarget.value;
          }}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
            if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
          }}
        />
        <div class="row">
          <button class="primary" type="submit">
            Annotate
          </button>
          <button type="button" onClick={() => chooser.current?.click()}>
            Open a file
          </button>
          <input
            id="file"
            ref={chooser}
            type="file"
            aria-label="File"
            hidden
            onChange={({ currentTarget }) => {
              openFirst(currentTarget.files);
              currentTarget.value = "";
            }}
          />
          <span class="soft small" aria-live="polite">
            {opening.value
              ? `Reading ${opening.value}…`
              : "FHIR JSON, NDJSON or XML; text, JSON Lines, CDA, HTML, RTF, Word or PDF"}
          </span>
        </div>
      </form>
      <h3>Or pick a sample</h3>
      <ul class="row plain">
        {samples.map((name) => (
          <li>
            <button type="button" onClick={() => open(name, () => call("sample", { name }))}>
              {name}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
