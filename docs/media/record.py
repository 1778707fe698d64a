"""Make the README's screenshot and animation from the real app: python -m docs.media.record"""

from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.browser.driver import Student, launch_chromium, serve

FOLDER = Path(__file__).parent


def main() -> None:
    frames: list[Image.Image] = []
    milliseconds: list[int] = []

    def shoot(student: Student, hold: int = 110) -> None:
        picture = Image.open(BytesIO(student.settle().page.screenshot())).convert("RGB")
        frames.append(picture.resize((960, 540), Image.Resampling.LANCZOS))
        milliseconds.append(hold)

    with serve() as server, launch_chromium() as browser:
        student = Student.in_new_profile(browser, server.url, reduced_motion="reduce")
        student.open("descent?view=contours&rate=0.028")
        student.page.wait_for_timeout(1000)
        student.page.screenshot(path=FOLDER / "descent.png")

        shoot(student.open("?projector=1"), 700)
        for end, key in (("Right end", "ArrowUp"), ("Left end", "ArrowDown")):
            for _ in range(8):
                for _ in range(3):
                    student.page.get_by_role("button", name=end).press(key)
                shoot(student)
        shoot(student.press("Reveal the exact line"), 1200)

        student.open("descent?projector=1&view=contours&rate=0.026")
        for _ in range(14):
            shoot(student.press("+1: step forward"), 260)
        shoot(student.press("End: show the finished run"), 900)
        for rate in 0.028, 0.03:
            shoot(student.type("Learning rate", rate), 1200)

    palette = frames[-1].quantize(128, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        FOLDER / "tour.gif", save_all=True, append_images=rest, duration=milliseconds, loop=0
    )


if __name__ == "__main__":
    main()
