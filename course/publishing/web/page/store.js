// A student's files in this browser. Nothing here replaces typed work without keeping a copy.

import { SITE, editions, fetched } from "./lab.js";

const PROGRESS = "course-progress.json";

// Tabs take turns. Only a secure page has locks, and without one a clash costs a needless copy.
export const inTurn = (work) => (navigator.locks ? navigator.locks.request(SITE, work) : work());

export function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content) : content);
}

export const textOf = (file) => new TextDecoder().decode(bytesOf(file));

function parsed(file) {
  try {
    return file.format === "json" ? file.content : JSON.parse(textOf(file));
  } catch {
    return null;
  }
}

export const notebookIn = (file) => (file.path.endsWith(".ipynb") ? parsed(file) : null);

// What a person put into a file. Running a notebook does not change it.
export function typedIn(file) {
  const cells = notebookIn(file)?.cells;
  if (!cells) return bytesOf(file).join();
  return JSON.stringify(cells.map((cell) => [cell.source].flat().join("")).filter(Boolean));
}

// Opening a notebook saves it, so its own time says nothing. saving.js notes when it was typed in.
const typedAt = (file) => (notebookIn(file) ? (notebookIn(file).metadata?.typed_at ?? "") : file.last_modified);

export async function isAsShipped(file) {
  if (!Object.hasOwn(editions, file.path)) return false;
  const content = await fetched(`files/${file.path}`);
  return typedIn(file) === typedIn({ path: file.path, format: "json", content });
}

export async function filesIn(storage) {
  const files = [];
  await storage.iterate((file, path) => void files.push({ ...file, path }));
  // A hidden file is the draft of one that Python is writing.
  return files.filter((file) => file.type !== "directory" && !/(^|\/)\.[^/]*\.part$/.test(file.path));
}

// As course/notebook/progress.py: a pass is kept, and so is the best score and the furthest place in a drill.
function bothProgresses(ours, theirs) {
  if (ours?.version !== 1 || theirs?.version !== 1) return null;
  const rank = (value) => (Array.isArray(value) ? value[0] : value === "passed" ? 1 : Number(value));
  for (const part of ["exercises", "scores", "drills", "missed"]) {
    for (const [name, value] of Object.entries(theirs[part] ?? {})) {
      const own = (ours[part] ??= {})[name];
      if (own === undefined || rank(value) > (rank(own) || 0)) ours[part][name] = value;
    }
  }
  return { format: "text", content: JSON.stringify(ours) };
}

export class Store {
  constructor(contents, storage) {
    Object.assign(this, { contents, storage });
  }

  // Null for a lesson that has never been saved here.
  async read(path) {
    const file = await this.storage.getItem(path);
    return file && { ...file, path };
  }

  async write(path, file) {
    for (const { index } of path.matchAll("/")) {
      const folder = path.slice(0, index);
      if (!(await this.read(folder))) await this.contents.save(folder, { type: "directory" });
    }
    const notebook = file.path && notebookIn(file);
    if (notebook?.metadata) notebook.metadata.typed_at ??= file.last_modified;
    const { format, content } = notebook ? { format: "json", content: notebook } : file;
    await this.contents.save(path, { type: "file", format, content });
  }

  // Gives the copy's path. The same work is not copied twice.
  async keepBeside(file) {
    for (let n = 1; ; n++) {
      const path = file.path.replace(/(\.\w+)?$/, `-copy${n}$1`);
      const there = await this.read(path);
      if (!there) await this.write(path, file);
      if (!there || typedIn(there) === typedIn(file)) return path;
    }
  }

  // Where two files differ, the one typed in last keeps the name. Then it says where the other is.
  async takeIn(file) {
    const own = await this.read(file.path);
    if (!own || (await isAsShipped(own))) return this.write(file.path, file);
    if (typedIn(own) === typedIn(file) || (await isAsShipped(file))) return;
    const progress = file.path.endsWith(PROGRESS) && bothProgresses(parsed(own), parsed(file));
    if (progress) return this.write(file.path, progress);
    if (!(typedAt(file) > typedAt(own))) {
      return { copy: await this.keepBeside(file), news: `${file.path} has newer work here, so the other version` };
    }
    const copy = await this.keepBeside(own);
    await this.write(file.path, file);
    return { copy, news: `${file.path} had older work here, which` };
  }
}
