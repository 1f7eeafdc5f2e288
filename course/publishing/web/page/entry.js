// Makes this folder a JupyterLab extension with no build step. It stands where a bundler's entry would.
{
  const plugins = new URL("plugins.js", document.currentScript.src);
  let packages;
  (window._JUPYTERLAB ??= {}).course = {
    init: (shared) => (packages = shared),
    get: () => import(plugins).then((module) => () => module.default),
    require: async (name) => (await Object.values(packages[name])[0].get())(),
  };
}
