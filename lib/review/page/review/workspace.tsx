import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { FileView } from "../../api/views.ts";
import { download, isShortcut, NotRead } from "../controls.tsx";
import { attempt } from "../messages.tsx";
import { isSenseKey } from "../sense-picker.tsx";
import { call } from "../server.ts";
import { count } from "../wording.ts";
import { FhirOutput, stemOf } from "./fhir-output.tsx";
import { Help } from "./help.tsx";
import { Inspector } from "./inspector.tsx";
import { Note } from "./note.tsx";
import { keyOfSpot } from "./spots.ts";
import {
  close,
  correctByKey,
  deselect,
  details,
  focusWanted,
  isDoubt,
  part,
  parts,
  saved,
  selected,
  step,
  turnTo,
  view,
} from "./state.ts";

const VIEWS = [
  ["marked", "Marked"],
  ["reading", "Reading"],
  ["fhir", "FHIR"],
] as const;

function onKey(file: FileView, event: KeyboardEvent): void {
  const { key, target, repeat } = event;
  if (view.value === "fhir") return;
  if (key === "Escape" && (target as Element).closest("#inspector"))
    focusWanted.value = { on: "note", spot: selected.value };
  else if (key === "Escape") deselect();
  if (!isShortcut(event)) return;
  if (/^[np]$/i.test(key)) step(/n/i.test(key) ? 1 : -1, isDoubt);
  if (isSenseKey(key) && !repeat) correctByKey(file, key);
}

function Legend({ passages }: FileView): VNode {
  const counts = { resolved: 0, uncertain: 0, unknown: 0, corrected: 0 };
  for (const { marks } of passages) for (const { status } of marks) counts[status === "word" ? "corrected" : status]++;
  return (
    <ul class="row plain legend" aria-label="Mentions by status">
      {Object.entries(counts).map(([status, number]) => (
        <li>
          <strong>{count(number)}</strong> <span class={`mark ${status}`}>{status}</span>
        </li>
      ))}
    </ul>
  );
}

function Pager(): VNode {
  const total = parts.value.length;
  return (
    <nav class="row pager" aria-label="Parts of the file">
      <button type="button" onClick={() => turnTo(part.value - 1)}>
        Previous part
      </button>
      <label>
        Part{" "}
        <input
          id="part"
          type="number"
          min={1}
          max={total}
          value={part.value + 1}
          onChange={({ currentTarget }) => turnTo(currentTarget.valueAsNumber - 1)}
        />{" "}
        of <span id="part-count">{count(total)}</span>
      </label>
      <button type="button" onClick={() => turnTo(part.value + 1)}>
        Next part
      </button>
    </nav>
  );
}

/** Apart from the rest, so that moving to another mention does not count the whole file again. */
function Side({ file }: { file: FileView }): VNode {
  const shown = details.value;
  return (
    <aside class="side" aria-label="Selected mention">
      {shown && <Inspector key={keyOfSpot(shown.spot)} file={file} {...shown} />}
      <Help key="help" passages={file.passages} slices={parts.value[part.value]} hidden={shown !== undefined} />
    </aside>
  );
}

async function saveCopy({ id, name }: FileView): Promise<void> {
  await saved;
  download((await call("readingCopy", { file: id, format: "html" })).copy, `${stemOf(name)}.reading.html`);
}

export function Workspace({ file }: { file: FileView }): VNode {
  // On the document, so that the keys work wherever the last click fell.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(file, event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, [file]);
  return (
    <section aria-labelledby="file-name">
      <div class="row toolbar">
        <h2 id="file-name">{file.name}</h2>
        <button type="button" onClick={close}>
          New note
        </button>
        {view.value === "reading" && (
          <button type="button" onClick={() => attempt(() => saveCopy(file))}>
            Save the reading copy
          </button>
        )}
        <fieldset key="views" class="switch">
          <legend class="unseen">View</legend>
          {VIEWS.map(([name, title]) => (
            <label>
              <input
                type="radio"
                name="view"
                checked={view.value === name}
                onChange={() => {
                  view.value = name;
                }}
              />
              <span>{title}</span>
            </label>
          ))}
        </fieldset>
      </div>
      {view.value === "fhir" ? (
        <FhirOutput file={file} />
      ) : (
        <div class="columns">
          <div class="card sheet">
            <div class="row sheet-bar">
              <Legend {...file} />
              <div class="row steps">
                <button type="button" aria-label="Previous to check" onClick={() => step(-1, isDoubt)}>
                  ←
                </button>
                <button type="button" onClick={() => step(1, isDoubt)}>
                  Next to check →
                </button>
              </div>
            </div>
            <NotRead causes={file.problems} open={file.passages.length === 0} />
            <Note passages={file.passages} slices={parts.value[part.value]} />
            {parts.value.length > 1 && <Pager />}
          </div>
          <Side file={file} />
        </div>
      )}
    </section>
  );
}
