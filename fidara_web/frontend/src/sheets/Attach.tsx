import "./sheets.css";
import { Download, FileSpreadsheet, FileText, Paperclip, X } from "lucide-preact";
import type { FileTaker } from "../api/types";
import { save } from "../chat/download";
import { IconButton } from "../controls/buttons";
import { Notice } from "../controls/states";
import { busy, draft } from "../state/chat";
import { attempt } from "../state/notices";
import { me } from "../state/session";
import { ask } from "../state/turns";
import { type FileLink, files } from "./api";
import {
  attach,
  chatFiles,
  remove,
  shown,
  takerOf,
  takers,
  uploading,
  uploadProblem,
  waiting,
} from "./state";
import { text } from "./wording";

export function chooseFile(take: (file: File) => void, among: FileTaker[]): void {
  const listed = among.flatMap(({ extensions }) => extensions.filter((each) => each !== "*"));
  const takesAny = among.some(({ extensions }) => extensions.every((each) => each === "*"));
  const accept = takesAny ? "" : listed.join();
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.onchange = () => input.files?.[0] && take(input.files[0]);
  input.click();
}

/** With no model to read a request, a sheet is sent at once, and the answer offers what can be done with it. */
async function attachAndOffer(file: File): Promise<void> {
  const stored = await attach(file);
  const isIdle = !me.value?.model_set && !busy.value && !draft.value.trim();
  if (stored && isIdle && takerOf(stored.name)?.sheet_panel) await ask(stored.name);
}

/** Lets a file be dropped on an element. */
export const takesDrops = {
  onDragOver: (event: DragEvent) =>
    takers.value.length > 0 && event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  onDrop: (event: DragEvent) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void attachAndOffer(file);
  },
};

export function AttachButton() {
  const [first, second] = takers.value;
  if (!first) return null;
  return (
    <span class="attach">
      <IconButton
        icon={Paperclip}
        label={second ? text.attach : first.label}
        disabled={!!uploading.value}
        onClick={() => chooseFile(attachAndOffer, takers.value)}
      />
    </span>
  );
}

/** Opens a sheet in the panel. Any other file is downloaded. */
function Opener({ file }: { file: Pick<FileLink, "file_id" | "name"> & { version?: number } }) {
  const inPanel = takerOf(file.name)?.sheet_panel;
  return (
    <button
      type="button"
      aria-label={text.open(file.name)}
      onClick={() => {
        if (inPanel) shown.value = file;
        else attempt(async () => save(await files.download(file.file_id, file.version), file.name));
      }}
    >
      {inPanel ? <FileSpreadsheet aria-hidden /> : <FileText aria-hidden />}
      <bdi>{file.name}</bdi>
    </button>
  );
}

/** Above the message box: the files that the next message will carry, then those that the chat has. */
export function Attachments() {
  const any = uploading.value || waiting.value.length + chatFiles.value.length > 0;
  return (
    <>
      {uploadProblem.value && <Notice tone="error" text={uploadProblem.value} alert />}
      {any && (
        <ul class="file-chips" aria-label={text.chatFiles}>
          {uploading.value && <li class="file-chip reading">{text.uploading(uploading.value)}</li>}
          {waiting.value.map((file) => (
            <li key={file.file_id} class="file-chip waiting">
              <Opener file={file} />
              <IconButton
                icon={X}
                label={text.detach(file.name)}
                onClick={() => attempt(() => remove(file.file_id))}
              />
            </li>
          ))}
          {chatFiles.value.map((file) => (
            <li key={file.file_id} class="file-chip">
              <Opener file={file} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** The file that an answer made or read. */
export function AnswerFile({ file }: { file: FileLink }) {
  return (
    <div class="file-chip">
      <Opener file={file} />
      <IconButton
        icon={Download}
        label={text.downloadNamed(file.name)}
        onClick={() => attempt(async () => save(await files.download(file.file_id, file.version), file.name))}
      />
    </div>
  );
}
