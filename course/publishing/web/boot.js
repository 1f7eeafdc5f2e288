// JupyterLite loads this in Pyodide's place. It adds what tictactoe/runtime/browser.py needs.
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide as load } from "./pyodide.js";
import { instance } from "./viz.js";

const SIGALRM = 14;
// Each import looks in the working folder, and a look in the student's must ask the page and wait.
const STARTUP = `
get_ipython().Completer.use_jedi = False
with __import__("contextlib").chdir("/tmp"):
    __import__("course.notebook.missing_libraries").notebook.missing_libraries.install()
# That folder's time never changes, so Python would go on using its first list of the files there.
get_ipython().events.register(
    "pre_run_cell", lambda _: __import__("sys").path_importer_cache.pop(__import__("os").getcwd(), None)
)
`;

export async function loadPyodide(options) {
  const env = { ...options.env, PYTHONSTARTUP: "/tmp/startup.py" };
  // Graphviz starts asynchronously, so it must be ready before Python can call it.
  const [pyodide, viz] = await Promise.all([load({ ...options, env, createPyodideModule }), instance()]);
  pyodide.FS.writeFile(env.PYTHONSTARTUP, STARTUP);
  // For the same reason. IPython puts the working folder back, once it has been imported itself.
  pyodide.pyimport("sys").path.remove("");

  // Python polls this for a signal's number. As a getter it is a timer, and needs no shared memory,
  // which a plain static host cannot allow.
  let due = 0;
  let polls = 0;
  const timer = {
    get 0() {
      if (++polls % 64 || Date.now() < due) return 0;
      due = Date.now() + 20;
      return SIGALRM;
    },
    set 0(_) {},
  };
  pyodide.registerJsModule("_browser", {
    tick: (isOn) => pyodide.setInterruptBuffer(isOn ? timer : undefined),
    draw: (source, format, engine) => viz.renderString(source, { format, engine }),
  });
  return pyodide;
}
