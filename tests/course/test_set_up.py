import os
import re
import subprocess
import sys
import threading
import zipfile
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock

from course import cli
from course.launcher import environment, installing, lab
from course.launcher.environment import UNFINISHED, SetupFailed
from course.syllabus import CLONE

NOT_FOUND = "ERROR: No matching distribution found for torch"


class FakeInstallers:
    """Stands in for the commands that would take minutes and the network."""

    def __init__(self, clone, monkeypatch):
        self.clone, self.venv, self.commands, self.failing = clone, clone / ".venv", [], ()
        self.packages, self.about_torch = self.venv / "packages", lambda line: None
        for name in ("pyproject.toml", "constraints.txt"):
            (clone / name).write_bytes((CLONE / name).read_bytes())
        for module in (environment, installing):
            monkeypatch.setattr(module, "attempt", self.attempt)
        monkeypatch.setattr(environment, "_works", lambda python, *_: python.exists())
        monkeypatch.setattr("shutil.unpack_archive", lambda *_: None)
        monkeypatch.setattr(environment, "_install", self.install)
        monkeypatch.setattr(installing, "uv_settings", lambda: ([], {}))
        monkeypatch.setattr(installing, "VENV", self.venv)
        monkeypatch.setattr(installing, "PACKAGES", self.packages)

    def install(self, _, part):
        installing.install_rest() if part == "rest" else installing.install_course(part == "dev")

    def attempt(self, what, command, variables=None):
        self.commands.append(line := " ".join(map(str, [*command, variables or ""])))
        if " venv " in line:
            (self.venv / "bin").mkdir(parents=True, exist_ok=True)
            (self.venv / "bin" / "python").touch()
        if any(words in line for words in self.failing):
            return "ERROR: no space left"
        return self.about_torch(line) if "--only-binary" in line else None

    def ensure(self, **options):
        self.commands.clear()
        environment.ensure(self.clone, **options)
        return "\n".join(self.commands)

    def finish(self):
        self.commands.clear()
        environment.finish(self.venv / "bin" / "python")
        return [line for line in self.commands if "--only-binary" in line]


@pytest.fixture
def fake(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    return FakeInstallers(tmp_path, monkeypatch)


def test_set_up_happens_once_and_again_when_the_needs_change(fake):
    first = fake.ensure()
    assert " -e " in first and " torch" not in first and fake.ensure() == ""
    assert "playwright" not in first and "playwright" in fake.ensure(for_development=True)
    assert fake.ensure() == ""
    (fake.clone / "constraints.txt").write_text("newer")
    assert " -e " in (again := fake.ensure()) and "--clear" not in again


@pytest.mark.parametrize(
    ("arguments", "waits"),
    [
        ([], False),
        (["worksheets", "1"], False),
        (["test"], True),
        (["grade", "class.zip"], True),
        (["refresh"], True),
    ],
)
def test_only_a_command_that_needs_torch_waits_for_it(fake, monkeypatch, arguments, waits):
    started = []
    monkeypatch.chdir(fake.clone)
    monkeypatch.setattr(cli, "CLONE", fake.clone)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(sys, "argv", ["course", *arguments])
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: started.append(command[-1]))
    monkeypatch.setattr(lab, "run", lambda *_: (fake.venv / UNFINISHED).exists())
    assert (cli.main(), started) == ((False, []) if waits else (True, ["background"]))


@pytest.mark.parametrize("refusal", [NOT_FOUND, "ERROR: ResolutionImpossible: for help visit"])
def test_pytorchs_own_index_is_the_second_choice(fake, refusal):
    fake.ensure()
    fake.about_torch = lambda line: None if environment.CPU_INDEX in line else refusal
    assert len(fake.finish()) == 2 and fake.finish() == []


@pytest.mark.parametrize("platform", ["linux", "darwin"])
@pytest.mark.parametrize(("offered", "told"), [(">=", "another version"), ("none", "No PyTorch")])
def test_set_up_goes_on_where_the_pinned_torch_has_no_wheel(
    fake, monkeypatch, capsys, platform, offered, told
):
    fake.ensure()
    monkeypatch.setattr(sys, "platform", platform)
    fake.about_torch = lambda line: None if offered in line else NOT_FOUND
    only_cpu = [("+cpu" in line or "PIP_EXTRA_INDEX_URL" in line) for line in fake.finish()]
    assert set(only_cpu) == {platform == "linux"}
    assert told in capsys.readouterr().out and fake.finish() == []


def test_a_torch_that_could_not_be_had_just_now_is_not_given_up(fake):
    fake.ensure()
    fake.failing = ["+cpu"]
    with pytest.raises(SetupFailed, match="no space left"):
        fake.finish()
    fake.failing, fake.about_torch = [], lambda _: f"WARNING: Retrying\n{NOT_FOUND}"
    assert fake.finish() and fake.finish()


def test_a_torch_that_is_there_is_kept_unless_it_is_half_unpacked(fake):
    fake.ensure()
    (record := fake.packages / "torch-2.9.0.dist-info").mkdir(parents=True)
    assert fake.finish() and not record.exists()
    record.mkdir()
    for path in (record / "INSTALLER", fake.venv / UNFINISHED):
        path.touch()
    assert fake.finish() == [] and record.exists() and not (fake.venv / UNFINISHED).exists()


def test_set_up_and_the_project_agree_about_torch():
    assert f"torch=={environment.TORCH}\n" in (CLONE / "constraints.txt").read_text()
    assert f'"{installing.OTHER_TORCH};' in (CLONE / "pyproject.toml").read_text()


def test_a_failed_install_says_why_and_recovers(fake):
    fake.failing = [" -e "]
    with pytest.raises(SetupFailed, match="no space left"):
        fake.ensure()
    fake.failing = ["-m uv", "import ipykernel"]
    assert "-m pip install --no-compile --no-deps -e" in fake.ensure() and fake.ensure() == ""
    with pytest.raises(SetupFailed, match="checking the install"):
        fake.finish()
    assert "venv --clear" in fake.ensure()


@pytest.mark.parametrize(("minor", "for_development"), [(16, False), (15, True)])
def test_a_python_that_is_too_new_is_refused_at_once(fake, monkeypatch, minor, for_development):
    monkeypatch.setattr(sys, "version_info", (3, minor, 0))
    with pytest.raises(SetupFailed, match=f"no build for Python 3.{minor}. .* to 3.{minor - 1}"):
        fake.ensure(for_development=for_development)
    assert fake.commands == []


def test_a_failing_command_is_quoted():
    script = "print('first'); raise SystemExit('last')"
    assert "last" in environment.attempt("Trying", [sys.executable, "-c", script])
    assert environment.attempt("Trying", [sys.executable, "-c", "print('fine')"]) is None


def test_a_kernel_waits_at_import_torch_and_then_finds_it(tmp_path):
    script = f"""
import sys
sys.prefix = {str(tmp_path)!r}
from course.launcher import installing
installing.hold_back_torch()
sys.path.insert(0, sys.prefix)
import fractions
print("no wait", flush=True)
from torch import news
print(news)
"""
    (tmp_path / UNFINISHED).touch()
    with ExitStack() as stack:
        (lock := FileLock(tmp_path / "course-lock")).acquire()
        command = [sys.executable, "-c", script]
        kernel = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, cwd=CLONE))
        stack.callback(kernel.kill)
        assert kernel.stdout.readline() == b"no wait\n" and kernel.stdout.read(7) == b"Waiting"
        (tmp_path / "torch.py").write_text("news = 'it came'")
        (tmp_path / UNFINISHED).unlink()
        lock.release()
        assert kernel.stdout.read().endswith(b"done\nit came\n")


class Index(SimpleHTTPRequestHandler):
    """It is also a proxy, through which alone /hidden can be reached."""

    def translate_path(self, path):
        return super().translate_path(re.sub("^http://.*/hidden", "/full", path))

    def log_message(self, *_):
        pass


@pytest.fixture
def index(tmp_path):
    (folder := tmp_path / "full" / "only-here").mkdir(parents=True)
    with zipfile.ZipFile(folder / "only_here-1-py3-none-any.whl", "w") as wheel:
        about = "Metadata-Version: 2.1\nName: only-here\nVersion: 1\n"
        wheel.writestr("only_here-1.dist-info/METADATA", about)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Index, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def configure(tmp_path, monkeypatch):
    for name in [*os.environ]:
        if name.startswith(("PIP_", "UV_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)

    def configure(file, variables):
        # The machine's own files are still read, so what they may hold is overridden.
        blank = "index-url = {0}\nextra-index-url = {0}\n".format((tmp_path / "none").as_uri())
        (tmp_path / "none").mkdir()
        (tmp_path / "pip.conf").write_text(f"[global]\n{blank}[install]\n{file}")
        for name, value in {"PIP_CONFIG_FILE": tmp_path / "pip.conf", **variables}.items():
            monkeypatch.setenv(name, str(value))
        return installing.uv_settings()

    return configure


@pytest.mark.parametrize(
    ("file", "variables", "is_found"),
    [
        ("", {}, False),
        ("index-url = @/full", {}, True),
        ("extra-index-url =\n  @/empty\n  @/full", {}, True),
        ("index-url = @/empty", {"PIP_INDEX_URL": "@/full"}, True),
        ("index-url = @/full", {"PIP_INDEX_URL": "@/empty"}, False),
        ("index-url = @/full\nno-index = yes", {}, False),
        ("no-index = yes", {"PIP_FIND_LINKS": "@/full/only-here/"}, True),
        ("index-url = @/hidden\nproxy = @", {}, True),
    ],
)
def test_uv_looks_where_pip_would(index, configure, file, variables, is_found):
    pytest.importorskip("uv", reason="only a .venv that the launcher made has uv")
    variables = {name: value.replace("@", index) for name, value in variables.items()}
    options, for_uv = configure(file.replace("@", index), variables)
    command = [*installing.UV, *options, "--dry-run", "--no-cache", "only-here"]
    complaint = environment.attempt("Looking", command, for_uv)
    assert complaint is None if is_found else "No solution found" in complaint


def test_uv_trusts_what_pip_trusts(configure):
    options, for_uv = configure("trusted-host = a.invalid b.invalid", {"PIP_CERT": "/ours.pem"})
    assert "--allow-insecure-host=b.invalid" in options and for_uv["SSL_CERT_FILE"] == "/ours.pem"
