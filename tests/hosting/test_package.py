"""The wheel, built from the source distribution and installed, with no network."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from benchmarks.classroom.tab import Tab
from linreg_app.lessons import all_lessons
from tests.browser.driver import ROOT, free_port, run, wait_until_healthy

LITTER = shutil.ignore_patterns(
    ".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "*.egg-info", "build", "dist"
)


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return shutil.copytree(ROOT, tmp_path_factory.mktemp("build") / "source", ignore=LITTER)


@pytest.fixture(scope="module")
def wheel(source):
    python("-m", "build", "--no-isolation", cwd=source)
    (built,) = source.glob("dist/*.whl")
    return built


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site-packages")
    options = ["--no-index", "--no-deps", "--disable-pip-version-check", "--target", folder]
    python("-m", "pip", "install", *options, wheel)
    return folder


def test_the_wheel_holds_all_of_the_dashboard_under_its_own_three_names(source, wheel):
    def files(*patterns):
        found = [path for pattern in patterns for path in source.glob(pattern) if path.is_file()]
        return {path.relative_to(source).as_posix() for path in found}

    top = files("app.py", ".streamlit/config.toml", "pages/*", "data/**/*") - {"data/build.py"}
    expected = files("linreg_app/**/*", "linreg_core/**/*") | {f"linreg_dashboard/{n}" for n in top}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_the_installed_core_imports_without_the_dashboard(site, tmp_path):
    script = "import linreg_core, sys; print(linreg_core.__file__, 'streamlit' in sys.modules)"
    printed = python("-c", script, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert printed.strip() == f"{site / 'linreg_core' / '__init__.py'} False"


async def verdict(url, page):
    tab = Tab(url)
    await tab.open("" if page == "fit" else page)
    await tab.close()
    return tab.stage["verdict"]["text"]


def verdicts_of_lessons(url):
    return {run(verdict(url, page)) for page in all_lessons()}


def run_command(site, folder, headless, **env):
    """Its port, the verdict of each lesson, and what it printed."""
    port = free_port()
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", f"--server.headless={headless}"]
    with subprocess.Popen(
        [site / "bin" / "linreg-dashboard", *flags],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(site), "HOME": str(folder)} | env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            wait_until_healthy(url := f"http://127.0.0.1:{port}", process)
            verdicts = verdicts_of_lessons(url)
        finally:
            process.terminate()
        return port, verdicts, process.stdout.read()


def test_the_command_serves_every_lesson_from_a_folder_with_another_app_in_it(site, tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('the wrong app.py')")
    port, verdicts, printed = run_command(site, tmp_path, headless=True)
    assert len(verdicts) == len(all_lessons())
    # Only the packaged config.toml makes it print this name.
    assert f"URL: http://localhost:{port}" in printed


def test_on_a_desktop_the_command_opens_a_browser(site, tmp_path):
    port, _, printed = run_command(site, tmp_path, headless=False, BROWSER="echo opened %s")
    assert f"opened http://127.0.0.1:{port}" in printed
