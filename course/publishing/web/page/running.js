// Starting a lesson's Python early, and holding cells back until it can run them.

import { Notification, firstCells, require, tell } from "./lab.js";

const { runCell } = await require("@jupyterlab/notebook");
const { CodeCell } = await require("@jupyterlab/cells");

// Python then loads while JupyterLab does, and the notebook finds it running.
export async function startPython(app, path) {
  await app.activatePlugin("@jupyterlite/pyodide-kernel-extension:kernel");
  const options = { path, name: path.split("/").at(-1), type: "notebook", kernel: { name: "python" } };
  (await app.serviceManager.sessions.startNew(options)).dispose();
}

async function pythonOf(sessionContext) {
  await sessionContext?.ready;
  await sessionContext?.session?.kernel?.info;
}

// With no kernel yet, JupyterLab would clear the cell's output and run nothing.
export async function runWhenReady(options) {
  const { model } = options.cell;
  if (model.type === "code") {
    model.executionState = "running";
    await pythonOf(options.sessionContext);
    if (options.cell.isDisposed) return false;
    model.executionState = "idle";
  }
  return runCell(options);
}

// Only code that the site shipped runs unasked. JupyterLab's commands would also move the cursor.
export async function runFirstCell({ context, content, sessionContext }) {
  if (context.isReady) return; // A second view of a notebook that is open.
  await context.ready;
  const wait = tell("Python is starting. You can read and type meanwhile.");
  context.disposed.connect(() => Notification.dismiss(wait));
  await pythonOf(sessionContext);
  Notification.dismiss(wait);
  const cell = content.widgets.find(({ model }) => model.type === "code");
  if (!firstCells.includes(cell?.model.sharedModel.getSource())) return;
  // A run of the student's own cancels this one.
  if (cell.model.executionState !== "running") CodeCell.execute(cell, sessionContext).catch(console.info);
}
