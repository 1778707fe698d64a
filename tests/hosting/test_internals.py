"""Each of Streamlit's internals is taken away in turn. The pages work, and the log says so."""

import re
import time
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.classroom.uploads import fit_upload
from tests.browser.driver import ROOT, run, serve

SCRIPT = Path(__file__).with_name("hiding.py")
FILE = b"x,y\n1,3\n2,5\n3,8\n"
IN_EACH_SESSION = (
    *("get_script_run_ctx", "is_history_navigation", "session_id", "remove_file"),
    *("_new_widget_state", "Runtime", "is_active_session", "bidi_component_registry"),
    *("_session_mgr", "_storage_lock", "_session_storage", "_cache"),
)


def test_only_one_module_reaches_into_streamlit():
    reaching = re.compile(r"^\s*(from streamlit[. ]|import streamlit\.)", re.MULTILINE)
    sources = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("linreg_app/**/*.py")]
    found = {path.name for path in sources if reaching.search(path.read_text(encoding="utf-8"))}
    # The launcher calls Streamlit's command line, and no page depends on it.
    assert found == {"internals.py", "launch.py"}


def test_each_missing_internal_is_logged_and_an_upload_still_reaches_a_lesson(tmp_path, capfd):
    (hidden := tmp_path / "hidden").write_text("")
    with serve(script=SCRIPT, env={"HIDDEN": str(hidden)}) as server:
        run(fit_upload(server.url, FILE, ["descent"]))
        time.sleep(0.3)
        assert "lacks something" not in capfd.readouterr().err
        for name in IN_EACH_SESSION:
            hidden.write_text(name)
            run(fit_upload(server.url, FILE, ["descent"]))
            log, deadline = "", time.monotonic() + 20
            while name not in log and time.monotonic() < deadline:
                time.sleep(0.05)
                log += capfd.readouterr().err
            assert name in log and "lacks something" in log and "Traceback" not in log


def test_with_every_internal_missing_a_browser_still_draws_and_reloads(
    tmp_path, capfd, new_student
):
    at_the_start = ("get_external_ip", "index.html")
    (hidden := tmp_path / "hidden").write_text(" ".join(IN_EACH_SESSION + at_the_start))
    with serve(script=SCRIPT, env={"HIDDEN": str(hidden)}) as server:
        student = new_student(server.url).open("data").press("Cars").go_to("Gradient descent")
        student.page.reload()
        expect(student.page.locator(".stage .caption")).to_contain_text("cars.csv")
        assert student.settle().drawing
    log = capfd.readouterr().err
    assert all(name in log for name in at_the_start) and "Traceback" not in log
