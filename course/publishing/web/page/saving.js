// Saving what is open, when another tab or an upload may have changed the same file.

import { SITE, tell } from "./lab.js";
import { inTurn, notebookIn, textOf, typedIn } from "./store.js";

const LIVE_VIEW = "application/vnd.jupyter.widget-view+json";
// For each open document, the function that brings it up to date with the store.
const watched = new Map();

export async function saveAll() {
  for (const context of watched.keys()) if (context.model.dirty) await context.save();
}

// This takes the place of JupyterLab's "File Changed", both of whose answers lose work.
export async function guard(context, store) {
  await context.ready;
  const { model, factoryName } = context;
  if (watched.has(context) || !["notebook", "text"].includes(factoryName)) return;
  const isNotebook = factoryName === "notebook";
  const typed = (file) => (isNotebook ? typedIn(file) : textOf(file).replace(/\r\n?/g, "\n"));
  const onScreen = () => typed({ path: context.path, format: "text", content: model.toString() });
  let lastStored = onScreen();

  async function catchUp() {
    const stored = await store.read(context.path);
    if (!stored || context.isDisposed || typed(stored) === lastStored) return;
    if (onScreen() === lastStored) {
      if (isNotebook) model.fromJSON(notebookIn(stored));
      else model.fromString(typed(stored));
      model.dirty = false;
    } else if (onScreen() !== typed(stored)) {
      const copy = await store.keepBeside(stored);
      tell(`This file was also changed elsewhere. That version is kept as ${copy}`);
    }
    lastStored = typed(stored);
  }

  const save = context.save.bind(context);
  context.save = () =>
    inTurn(async () => {
      await catchUp();
      if (context.isDisposed) return;
      const saving = onScreen();
      if (saving !== lastStored) {
        model.setMetadata?.("typed_at", new Date().toISOString());
        navigator.storage?.persist();
      }
      await save();
      lastStored = saving;
    });
  watched.set(context, catchUp);
  context.disposed.connect(() => watched.delete(context));
}

export function watchSaves(contents) {
  // As course/stills.py: a saved view would outlive its kernel, and hide its picture.
  const save = contents.save.bind(contents);
  contents.save = (path, file) => {
    if (file?.type === "notebook") {
      file = structuredClone(file);
      for (const { data } of file.content.cells.flatMap((cell) => cell.outputs ?? [])) {
        if (data?.["image/svg+xml"] || data?.["image/png"]) delete data[LIVE_VIEW];
      }
    }
    return save(path, file);
  };

  // A channel does not hear itself, and this tab's own documents must hear of an upload.
  const [speaker, listener] = [new BroadcastChannel(SITE), new BroadcastChannel(SITE)];
  contents.fileChanged.connect((_, { newValue }) => speaker.postMessage(newValue?.path));
  listener.onmessage = ({ data: path }) => {
    for (const [context, catchUp] of watched) if (context.path === path) inTurn(catchUp);
  };
  addEventListener("blur", saveAll);
  document.addEventListener("visibilitychange", saveAll);
}
