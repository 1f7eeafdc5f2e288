// What the launcher and the server do for the installed course, done in JupyterLite's page.

import { offerNewEdition } from "./editions.js";
import { require, tell } from "./lab.js";
import { copyEarlierWork, download, restoreUploads } from "./moving.js";
import { runFirstCell, runWhenReady, startPython } from "./running.js";
import { guard, watchSaves } from "./saving.js";
import { Store } from "./store.js";

const { IDocumentWidgetOpener } = await require("@jupyterlab/docmanager");
const { IDefaultFileBrowser } = await require("@jupyterlab/filebrowser");
const { INotebookCellExecutor, INotebookTracker } = await require("@jupyterlab/notebook");
const { IDefaultDrive } = await require("@jupyterlab/services");
const { IServiceWorkerManager } = await require("@jupyterlite/apputils");

const NARROW_PIXELS = 900;
const linked = new URLSearchParams(location.search).get("path");

async function startLinkedLesson(app, serviceWorker) {
  // A Python that starts before the service worker cannot reach the store, and keeps no progress.
  if (navigator.serviceWorker) await serviceWorker.ready.catch(console.warn);
  if (linked?.endsWith(".ipynb")) await startPython(app, linked);
}

// JupyterLite opens a link's file only when this has finished.
async function keepWork({ commands, serviceManager }, drive, opener, notebooks, fileList) {
  const store = new Store(serviceManager.contents, await drive.storage);
  watchSaves(store.contents);
  restoreUploads(store, fileList.model);
  opener.opened.connect((_, { context }) => guard(context, store));
  notebooks.widgetAdded.connect((_, { context }) => offerNewEdition(context, store, commands));
  commands.addCommand("course:download", { label: "Download my work", execute: () => download(store) });
  await copyEarlierWork(store);
}

function tendPage({ commands, shell }, notebooks) {
  // Until JupyterLab has measured the toolbar, on a phone its buttons would spill over the lesson.
  document.head.insertAdjacentHTML("beforeend", "<style>.jp-NotebookPanel-toolbar { overflow: clip }</style>");
  notebooks.widgetAdded.connect((_, panel) => runFirstCell(panel));
  // Nothing is reopened but what the address names, so it follows the document in front.
  const showPath = () => {
    const path = shell.currentWidget?.context?.path;
    if (path) history.replaceState(null, "", `?${new URLSearchParams({ path })}`);
  };
  shell.currentPathChanged.connect(() => setTimeout(showPath));
  commands.commandExecuted.connect(async (_, { id, result }) => {
    if (/^(notebook|console):interrupt-kernel$/.test(id)) {
      // A saved button has lost its `onclick`.
      const stop = shell.currentWidget?.node.querySelector(".ttt-stop[onclick]");
      if (stop) return stop.click();
      const why = "If no Stop button appears under the cell, only a restart stops it. Your notebook is kept.";
      tell(why, "Restart", () => commands.execute("kernelmenu:restart"));
    }
    // Following a link also opens the file list, which on a phone leaves no room for the lesson.
    if (innerWidth < NARROW_PIXELS && /^(docmanager:open|filebrowser:(go-to|open)-path)$/.test(id)) {
      await result;
      setTimeout(() => shell.collapseLeft());
    }
  });
}

const workNeeds = [IDefaultDrive, IDocumentWidgetOpener, INotebookTracker, IDefaultFileBrowser];
export default [
  { id: "course:python", autoStart: true, requires: [IServiceWorkerManager], activate: startLinkedLesson },
  { id: "course:cells", provides: INotebookCellExecutor, activate: () => ({ runCell: runWhenReady }) },
  { id: "course:work", autoStart: true, requires: workNeeds, activate: keepWork },
  { id: "course:page", autoStart: true, requires: [INotebookTracker], activate: tendPage },
];
