"""The browser edition: JupyterLite and the pages to read, as static files."""
