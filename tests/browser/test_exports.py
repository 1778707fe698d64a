"""The exports in a browser."""


def test_a_chart_saves_as_a_png(student, tmp_path):
    with student.open().page.expect_download() as download:
        student.page.get_by_role("button", name="Save as PNG").click()
    download.value.save_as(tmp_path / "chart.png")
    saved = (tmp_path / "chart.png").read_bytes()
    assert saved.startswith(b"\x89PNG") and len(saved) > 50_000
