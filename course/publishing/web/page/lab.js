// What the other files share: JupyterLab's own packages, and the site's.

export const { require } = window._JUPYTERLAB.course;
export const { InputDialog, Notification } = await require("@jupyterlab/apputils");
export const SITE = new URL("../..", import.meta.url).href;
export const fetched = async (path) => (await fetch(SITE + path, { cache: "no-cache" })).json();
export const { editions, first_cells: firstCells } = await fetched("course-editions.json");

export function tell(message, label, callback) {
  return Notification.info(message, { autoClose: false, actions: label ? [{ label, callback }] : [] });
}
