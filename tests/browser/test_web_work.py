"""The browser edition loses nothing that a student types. None of this needs Python to start."""

import base64
import csv
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from course.exercises.catalogue import exercise_named
from course.notebook.progress import FILE_NAME, SavedProgress
from course.publishing.web.building import EDITIONS
from tests.browser.lab import PANEL
from tests.browser.lite import LiteNotebook, name_of, serving, student

pytestmark = pytest.mark.slow
STORED = Path(__file__).parent / "stored"
SHARED_STORE = """async (files) => {
    const opening = indexedDB.open("tictactoe-course");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const store = opening.result.transaction("files", "readwrite").objectStore("files");
    for (const file of files) store.put(file, file.path);
    const all = store.getAll();
    await new Promise((resolve) => (store.transaction.oncomplete = resolve));
    opening.result.close();
    return all.result;
}"""


@pytest.fixture
def visit(lab, web_url):
    with student(lab.browser, web_url, has_python=False) as opener:
        yield opener


def sources(notebook, path=None):
    content = json.loads(notebook.stored(path)) if path else notebook.content()
    return [cell["source"] for cell in content["cells"]]


def put(notebook, path, text):
    script = "([path, file]) => jupyterapp.serviceManager.contents.save(path, file)"
    notebook.page.evaluate(script, [path, {"type": "file", "format": "text", "content": text}])


def upload(notebook, name, content):
    with notebook.page.expect_file_chooser() as chooser:
        notebook.page.locator("[title='Upload Files']").first.click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def drop(notebook, path):
    """On the lesson, where JupyterLab takes no files."""
    script = """([name, content]) => {
        const dataTransfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name));
        const event = new DragEvent("drop", { dataTransfer, bubbles: true });
        document.querySelector(".jp-Notebook").dispatchEvent(event);
    }"""
    notebook.page.evaluate(script, [path.name, base64.b64encode(path.read_bytes()).decode()])


def test_each_site_has_its_own_copy_of_what_the_shared_store_held(lab, web_folder, tmp_path):
    for site in "ab":
        (tmp_path / site).symlink_to(web_folder)
    earlier, name = json.loads((STORED / "d6e5c21.json").read_bytes()), name_of(2)
    with serving(tmp_path / "a") as (url, _), student(lab.browser, url, False) as visit:
        notebook = visit.notebook
        notebook.page.goto(url + EDITIONS)
        notebook.page.evaluate(SHARED_STORE, earlier)
        answer = sources(visit(name))[0]
        assert answer == earlier[0]["content"]["cells"][0]["source"]
        assert notebook.stored("notes/é.txt") == "naïve ✓"
        assert json.loads(notebook.stored(FILE_NAME))["exercises"] == {"negamax": "passed"}
        notebook.write(0, "typed in a")
        notebook.save()

        notebook.url = url.replace("/a/", "/b/")
        assert sources(visit(name))[0] == answer
        notebook.write(0, "typed in b")
        notebook.save()
        assert notebook.page.evaluate(SHARED_STORE, []) == earlier

        # A site that was never upgraded goes on writing there.
        later = earlier[-1] | {"path": "later.txt", "last_modified": "2999-01-01T00:00:00.000Z"}
        notebook.page.evaluate(SHARED_STORE, [later])
        notebook.url = url
        assert sources(visit(name))[0] == "typed in a" and "later.txt" not in notebook.stored("")
        notebook.page.get_by_role("button", name="Copy it in").click()
        notebook.toast("has been copied in").wait_for()
        assert "later.txt" in notebook.stored("") and sources(notebook)[0] == "typed in a"


def test_two_tabs_follow_each_other_and_keep_both_sides_of_a_clash(visit, web_url):
    first = visit(name := name_of(1))
    second = LiteNotebook(first.page.context.new_page(), web_url)
    second.page.set_viewport_size({"width": 390, "height": 800})
    second.follow_link(name)
    second.page.wait_for_function("document.querySelector('.jp-Notebook').clientWidth > 280")
    second.page.get_by_role("menuitem", name="File").click()
    expect(second.page.get_by_role("menuitem", name="Download my work")).to_be_in_viewport()
    second.page.keyboard.press("Escape")
    for writer, reader, at in [(first, second, 0), (second, first, 1)]:
        writer.write(at, f"answer {at}")
        expect(reader.cells.nth(at)).to_contain_text(f"answer {at}")
    assert sources(first, name)[:2] == ["answer 0", "answer 1"]

    # Neither can save until both have typed.
    hold = "(site) => new Promise((held) => navigator.locks.request(site, () => (held(), ends)))"
    first.page.evaluate("void (window.ends = new Promise((end) => (window.end = end)))")
    first.page.evaluate(hold, web_url)
    first.write(0, "left")
    second.write(0, "right")
    first.page.evaluate("end()")
    for tab in (first, second, first):
        tab.save()
    versions = [path for path in first.stored("") if path.startswith("01")]
    assert sorted(sources(first, path)[0] for path in versions) == ["left", "right"]
    assert sources(first) == sources(second) == sources(first, name)
    assert sum(tab.page.locator(".jp-Dialog").count() for tab in (first, second)) == 0


def test_saves_that_overlap_on_a_slow_machine_ask_nothing_and_keep_every_key(visit):
    notebook = visit(name := name_of(1))
    page, model = notebook.page, f"{PANEL}.context.model"
    page.evaluate("void (navigator.storage.persist = () => (window.wasAskedToKeep = true))")
    notebook.write(1, "")
    notebook.slow_down(4)
    page.evaluate(
        f"""async () => {{
            // A store that is slow to say that it has written.
            const {{ contents }} = jupyterapp.serviceManager;
            const [save, saves] = [contents.save, []];
            const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
            contents.save = (...given) => save(...given).finally(() => pause(600));
            for (let n = 0; n < 4; n++) {{
                {model}.cells.get(1).sharedModel.updateSource(n, n, String(n));
                saves.push({PANEL}.context.save());
                await pause(300);
            }}
            Promise.all(saves).then(() => (window.isSaved = true));
            window.restore = () => (contents.save = save);
        }}"""
    )
    page.wait_for_function("window.isSaved || document.querySelector('.jp-Dialog')")
    assert page.locator(".jp-Dialog").count() == 0 and page.evaluate("wasAskedToKeep")
    assert sources(notebook, name)[1] == sources(notebook)[1] == "0123"
    assert [path for path in notebook.stored("") if path.startswith("01")] == [name]

    page.evaluate("void restore()")
    put(notebook, "mine.py", "")
    notebook.command("docmanager:open", path="mine.py")
    notebook.wait_until_open("mine.py")
    page.evaluate(
        f"""async () => {{
            let saved = false;
            const saving = {PANEL}.context.save().then(() => (saved = true));
            for (window.typed = 0; !saved; typed++) {{
                {model}.sharedModel.updateSource(0, 0, "x");
                await new Promise((resolve) => setTimeout(resolve));
            }}
            await saving;
        }}"""
    )
    notebook.save()
    assert notebook.stored("mine.py") == "x" * page.evaluate("typed") != ""


def test_one_file_takes_the_work_to_a_teacher_and_to_another_computer(
    visit, lab, web_url, tmp_path
):
    with student(lab.browser, web_url, has_python=False) as at_home:
        home = at_home(name_of(2))
        home.write(0, "older, at home")
        home.save()
        school, answer = visit(name_of(2)), exercise_named("negamax").solution_source
        school.write(at := school.index_of("def my_negamax"), answer)
        school.save()
        put(school, "mine.py", "older = 'é'")
        put(home, "mine.py", "newer = 1")
        for notebook, passed, failed, score in [(school, "a", "b", 0.5), (home, "b", "a", 0.25)]:
            progress = SavedProgress(tmp_path / f"{passed}.json")
            progress.record(passed, "passed")
            progress.record(failed, "wrong")
            progress.record_score("project", score)
            progress.record_drill("drill", int(3 / score), 1)
            put(notebook, FILE_NAME, progress.path.read_text())

        button = school.page.get_by_text("Download my work")
        with school.page.expect_download():
            button.click()
            school.page.locator(".jp-Dialog input").fill("Zoë O'Neil/")
            school.page.keyboard.press("Enter")
        school.write(0, "not yet saved")
        with school.page.expect_download() as download:
            button.click()
        download.value.save_as(file := tmp_path / "class" / download.value.suggested_filename)
        assert file.name == "Zoë O'Neil.zip"
        held = {Path(name).name for name in zipfile.ZipFile(file).namelist()}
        assert held == {name_of(2), FILE_NAME, "mine.py", "my-name.txt", ".course-work.json"}

        home.save()  # Saving is not typing, and makes nothing newer.
        drop(home, file)
        upload(home, file.name, file.read_bytes())
        expect(home.toast("Restored your work")).to_have_count(2)
        home.toast("had older work here, which is kept as 02-minimax-copy1.ipynb").wait_for()
        home.toast("newer work here, so the other version is kept as mine-copy1").first.wait_for()
        expect(home.cells.first).to_contain_text("not yet saved")
        assert sources(home)[at] == answer
        copies = ["02-minimax-copy1.ipynb", "mine-copy1.py"]
        assert sorted(name for name in home.stored("") if "copy" in name) == copies
        assert sources(home, copies[0])[0] == "older, at home"
        assert (home.stored("mine.py"), home.stored(copies[1])) == ("newer = 1", "older = 'é'")
        (tmp_path / "both.json").write_text(home.stored(FILE_NAME))
        both = SavedProgress(tmp_path / "both.json")
        assert both.statuses == {"a": "passed", "b": "passed"}
        assert (both.scores, both.drill("drill")) == ({"project": 0.5}, (12, 1))

        put(home, "my-name.txt", "Ada")
        with home.page.expect_download() as download:
            home.page.get_by_text("Download my work").click()
        download.value.save_as(file.with_name(download.value.suggested_filename))

    for handed_in, names in [("class", ["Ada", "Zoë O'Neil"]), ("class/Ada.zip", ["Ada"])]:
        command = [sys.executable, "-m", "course.cli", "grade", handed_in, "--csv", "marks.csv"]
        subprocess.run(command, cwd=tmp_path, check=True)
        rows = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
        assert [(row["student"], row["negamax"]) for row in rows] == [(n, "1") for n in names]


def test_uploads_of_a_first_version_zip_other_files_and_a_notebook(visit, tmp_path):
    notebook = visit(name := name_of(2))
    upload(notebook, "Ada.zip", whole := (STORED / "work-1.zip").read_bytes())
    expect(notebook.cells.first).to_contain_text("def my_negamax")
    notebook.toast("Restored your work").wait_for()
    assert notebook.stored("notes/é.txt") == "naïve ✓"
    upload(notebook, "cut.zip", whole[:200])
    notebook.toast("Cannot restore cut.zip").wait_for()
    zipfile.ZipFile(other := tmp_path / "other.zip", "w").close()
    drop(notebook, other)
    notebook.toast("other.zip is not from Download my work").wait_for()
    (helper := tmp_path / "helper.py").write_text("depth = 3")
    drop(notebook, helper)
    expect(notebook.page.locator(".jp-DirListing")).to_contain_text("helper.py")

    mine = notebook.content()
    mine["cells"][0]["source"] = "from home"
    upload(notebook, name, json.dumps(mine).encode())
    notebook.page.locator(".jp-Dialog button", has_text="Overwrite").click()
    expect(notebook.cells.first).to_contain_text("from home")


def test_a_newer_edition_is_offered_beside_a_students_copy(lab, web_folder, tmp_path):
    shutil.copytree(web_folder, site := tmp_path / "course")
    with serving(site) as (address, _), student(lab.browser, address, False) as visit:
        notebook = visit(name := name_of(1))
        notebook.write(0, "my notes")
        shipped = json.loads((site / "files" / name).read_bytes())
        shipped["cells"][0]["source"], shipped["metadata"]["course"]["edition"] = "improved", "next"
        (site / "files" / name).write_text(json.dumps(shipped))
        editions = json.loads((site / EDITIONS).read_bytes()) | {"editions": {name: "next"}}
        (site / EDITIONS).write_text(json.dumps(editions))
        notebook.reload(needs_kernel=False)
        assert sources(notebook)[0] == "my notes"
        notebook.page.get_by_role("button", name="Open it beside mine").click()
        notebook.wait_until_open(name.replace(".ipynb", "-v2.ipynb"))
        assert sources(notebook)[0] == "improved" and sources(notebook, name)[0] == "my notes"
