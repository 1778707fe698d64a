"""The Dockerfile's own command and health check, run on the files that go into the image."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from linreg_app.lessons import all_lessons
from tests.browser.driver import ROOT, free_port, wait_until_healthy
from tests.hosting.test_package import verdicts_of_lessons

DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")


def instruction(name):
    return re.search(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)[1]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (folder / name).parent.mkdir(exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


@pytest.mark.parametrize(("variable", "base"), [("PORT", ""), ("STREAMLIT_SERVER_PORT", "/linreg")])
def test_the_server_and_its_health_check_follow_the_port(image, variable, base):
    port = free_port()
    env = dict(pair.split("=") for pair in instruction("ENV").split()) | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
        "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
        "STREAMLIT_SERVER_BASE_URL_PATH": base,
        variable: str(port),
    }

    def is_healthy():
        check = instruction("HEALTHCHECK").partition(" CMD ")[2]
        return subprocess.run(check, shell=True, env=env, capture_output=True).returncode == 0

    command = json.loads(instruction("CMD"))
    with subprocess.Popen(command, cwd=image, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until_healthy(url := f"http://127.0.0.1:{port}{base}", process)
            assert is_healthy()
            assert len(verdicts_of_lessons(url)) == len(all_lessons())
        finally:
            process.terminate()
    assert not is_healthy()
