// What the launcher and the server do for the installed course, done in JupyterLite's page.

const LIVE_VIEW = "application/vnd.jupyter.widget-view+json";
const NARROW_PIXELS = 900;
const fetched = async (path) => (await fetch(new URL(path, import.meta.url), { cache: "no-cache" })).json();

while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 20));
const { commands, shell, serviceManager, restored } = window.jupyterapp;
const { contents } = serviceManager;

function offer(message, label, commandId, args) {
  const options = { autoClose: false, actions: [{ label, commandId, args }] };
  commands.execute("apputils:notify", { message, type: "info", options });
}

// As course/stills.py: a saved view would outlive its kernel, and hide its picture.
const save = contents.save.bind(contents);
contents.save = async (path, model) => {
  if (model?.type === "notebook") {
    model = structuredClone(model);
    for (const { data } of model.content.cells.flatMap((cell) => cell.outputs ?? [])) {
      if (data?.["image/svg+xml"] || data?.["image/png"]) delete data[LIVE_VIEW];
    }
  }
  const saved = await save(path, model);
  // An upload: editors save text or JSON. If the file is open, its next save would undo the upload.
  if (model?.format === "base64") {
    for (const { context } of shell.widgets("main")) if (context?.path === path) await context.revert();
  }
  return saved;
};

commands.commandExecuted.connect((_, { id }) => {
  if (!/^(notebook|console):interrupt-kernel$/.test(id)) return;
  const why = "In a browser, only a restart stops a cell. Your notebook is kept. Then run its cells again.";
  offer(why, "Restart", "kernelmenu:restart");
});

// Following a link also opens the file list, which on a phone leaves no room for the lesson.
commands.commandExecuted.connect(async (_, { id, result }) => {
  if (innerWidth >= NARROW_PIXELS || !/^(docmanager:open|filebrowser:(go-to|open)-path)$/.test(id)) return;
  await result;
  setTimeout(() => shell.collapseLeft());
});

// A student's copy hides the shipped lesson of its name, so a newer edition is offered beside it.
async function copiesOf(lesson) {
  const { content } = await contents.get("");
  return content.map((file) => file.name).filter((name) => name.startsWith(lesson.slice(0, -6)));
}

commands.addCommand("course:new-copy", {
  label: "New copy of this lesson",
  async execute({ lesson }) {
    const taken = await copiesOf(lesson);
    let path = lesson;
    for (let n = 2; taken.includes(path); n++) path = lesson.replace(".ipynb", `-v${n}.ipynb`);
    await contents.save(path, { type: "notebook", format: "json", content: await fetched(`files/${lesson}`) });
    await commands.execute("docmanager:open", { path });
  },
});

const { editions } = await fetched("course-editions.json");
const looked = new Set();
async function offerNewEdition() {
  const context = shell.currentWidget?.context;
  await context?.ready;
  const { lesson, edition } = context?.model.getMetadata?.("course") ?? {};
  if (!editions[lesson] || edition === editions[lesson] || looked.has(lesson)) return;
  looked.add(lesson);
  for (const name of await copiesOf(lesson)) {
    const { content } = await contents.get(name);
    if (content?.metadata?.course?.edition === editions[lesson]) return;
  }
  const news = `Lesson ${lesson.slice(0, 2)} has a newer edition. Your copy stays as it is.`;
  offer(news, "Open it beside mine", "course:new-copy", { lesson });
}

// Each open notebook holds a lock of its name, which the browser's other tabs can see.
const claimed = new WeakSet();
function warnOfOtherTabs() {
  const context = shell.currentWidget?.context;
  if (!context || claimed.has(context)) return;
  claimed.add(context);
  navigator.locks?.request(context.path, { ifAvailable: true }, (lock) => {
    if (lock) return new Promise((release) => context.disposed.connect(release));
    const why = `${context.path} is open in another tab. Work in one only, or each will undo the other.`;
    offer(why, "Close it here", "application:close");
  });
}

await restored;
for (const look of [offerNewEdition, warnOfOtherTabs]) {
  shell.currentChanged.connect(look);
  look();
}
