import type { FileView } from "../api/views.ts";
import { resumeAudit, setUpAudit } from "./audit.ts";
import { button, byId, element, fill } from "./dom.ts";
import { attempt, attemptOnce } from "./messages.ts";
import { refreshFile, setUpReview, showFile } from "./review.ts";
import { call, upload } from "./server.ts";
import { showVerdict } from "./verdict.ts";

const text = byId<HTMLTextAreaElement>("text");
const fileField = byId<HTMLInputElement>("file");

function showMode(): void {
  const isAudit = location.hash === "#audit";
  byId("review-mode").hidden = isAudit;
  byId("audit-mode").hidden = !isAudit;
  byId("to-review").ariaCurrent = isAudit ? null : "page";
  byId("to-audit").ariaCurrent = isAudit ? "page" : null;
  if (isAudit) void resumeAudit();
}

function open(read: () => Promise<FileView>): Promise<void> {
  return attempt(async () => {
    const file = await read();
    history.replaceState(null, "", "#review");
    showMode();
    showFile(file);
  });
}

function openFirst(files: FileList | null | undefined): void {
  const file = files?.[0];
  if (file) void open(() => upload(file, file.name));
}

function setUpOpening(): void {
  byId("paste").onsubmit = (event): Promise<void> => {
    event.preventDefault();
    return open(() => upload(text.value, "Pasted note"));
  };
  text.onkeydown = ({ key, ctrlKey, metaKey }): void => {
    if (key === "Enter" && (ctrlKey || metaKey)) text.form?.requestSubmit();
  };
  byId("choose-file").onclick = (): void => fileField.click();
  fileField.onchange = (): void => {
    openFirst(fileField.files);
    fileField.value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openFirst(event.dataTransfer.files);
    });
  }
  byId("close-file").onclick = (): void => {
    byId("workspace").hidden = true;
    byId("start").hidden = false;
    text.focus();
    text.select();
  };
}

setUpOpening();
setUpReview();
byId("error").onclick = (): void => byId("error").replaceChildren();
byId("retrain").onclick = (): Promise<void> =>
  attemptOnce(byId("retrain"), "Retraining…", async () => {
    showVerdict(await call("retrain", {}));
    byId("model").textContent = (await call("stack", {})).model;
    await refreshFile();
  });
addEventListener("hashchange", showMode);
showMode();

await attempt(async () => {
  const { model, samples, auditedNotes } = await call("stack", {});
  byId("model").textContent = model;
  const sampleButton = (name: string): HTMLElement => button(name, () => open(() => call("sample", { name })));
  fill(byId("samples"), ...samples.map((name) => element("li", {}, sampleButton(name))));
  setUpAudit(auditedNotes);
});
