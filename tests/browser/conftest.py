import os

import pytest

from course.publishing.web.building import build
from tests.browser.lab import CHROMIUM, running_lab
from tests.browser.lite import serving


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with running_lab(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture(scope="session")
def web_folder(tmp_path_factory):
    build(out := tmp_path_factory.mktemp("host") / "course")
    return out


@pytest.fixture(scope="session")
def web_url(web_folder):
    with serving(web_folder, knows_mjs=False) as (address, _):
        yield address
