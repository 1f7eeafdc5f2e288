"""The browser edition on a plain file server, under a sub-path, with every other host blocked."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.browser.lab import PANEL, Notebook


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.requested.append(self.translate_path(self.path))


@contextmanager
def serving(folder):
    """The address of `folder`, and a list of the files that have been asked for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder.parent)) as server:
        server.requested = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/", server.requested
        finally:
            server.shutdown()


class LiteNotebook(Notebook):
    def wait_until_idle(self):
        # Its status is unknown until something has been asked of it.
        kernel = f"window.{PANEL.replace('.', '?.')}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"() => {kernel}?.connectionStatus === 'connected'")
        self.page.evaluate(
            f"async () => {{ await {kernel}.requestExecute({{code: '', silent: true}}).done }}"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def write(self, index, source):
        script = f"([at, text]) => {PANEL}.model.cells.get(at).sharedModel.setSource(text)"
        self.page.evaluate(script, [index, source])

    def run(self, *indices):
        for index in indices:
            self.page.evaluate(f"(at) => {{ {PANEL}.content.activeCellIndex = at }}", index)
            self.command("notebook:run-cell")

    def content(self):
        return self.page.evaluate(f"{PANEL}.model.toJSON()")

    def index_of(self, code):
        return next(at for at, cell in enumerate(self.content()["cells"]) if code in cell["source"])

    def reload(self):
        """Once it has saved by itself."""
        self.page.wait_for_function(f"() => !{PANEL}.model.dirty")
        self.page.reload()
        self.wait_until_idle()


@contextmanager
def student(browser, url, **options):
    """A browser with nothing stored. Gives a function that opens a lesson in it."""
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 1000}} | options)
    # The context's routes also cover the service worker.
    notebook = LiteNotebook(context.new_page(), url, context)

    def visit(name, needs_kernel=True):
        notebook.page.goto(f"{url}lab/index.html?workspace={name[:2]}&path={name}")
        notebook.page.wait_for_function(
            f"window.{PANEL.replace('.', '?.')}?.context?.path === '{name}'"
        )
        notebook.page.wait_for_function(f"{PANEL}.context.isReady")
        if needs_kernel:
            notebook.wait_until_idle()
        return notebook

    try:
        yield visit
        assert notebook.foreign_requests == []
    finally:
        context.close()
