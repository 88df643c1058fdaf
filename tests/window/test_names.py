"""Names in other scripts, and with bytes that are no letters."""

import os
from pathlib import Path

import numpy as np
from driver import Launch, Pixels, Window
from steps import finish, names

ODD = ["two\nlines", "tab\tand\x1b", os.fsdecode(b"stray\xff\xc3"), "a###b", "100%s%n", "\U00020bb7"]


def save(folder: Path, *stems: str) -> list[Path]:
    folder.mkdir(exist_ok=True)
    for stem in stems:
        np.save(folder / f"{stem}.npy", np.full((2, 2, 2), 0.5, np.float32))
    return [folder / f"{stem}.npy" for stem in stems]


def name_pictures(window: Window) -> list[Pixels]:
    """Of the layers' rows, without the selected one, whose background differs."""
    window.click("layer.0")
    window.move("menu.Help")
    return [window.screenshot(f"layer.{index}") for index in range(1, len(window.state["layers"]))]


def distinct(pictures: list[Pixels]) -> int:
    return len({picture.tobytes() for picture in pictures})


def test_each_letter_has_a_glyph_of_its_own(launch: Launch, tmp_path: Path) -> None:
    """Letters that were missing would all look the same. U+0378 is not assigned."""
    stems = ["脑", "肺", "あ", "뇌", "ά", "ґ", "\u0378"]
    assert distinct(name_pictures(launch(*save(tmp_path, "first", *stems)))) == len(stems)


def test_a_letter_that_no_font_has_is_a_box(launch: Launch, tmp_path: Path) -> None:
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    window = launch(*save(tmp_path, "first", "脑", "□", "ά", " "), FONTCONFIG_FILE=str(tmp_path / "fonts.conf"))
    pictures = name_pictures(window)
    assert np.array_equal(pictures[0], pictures[1]) and distinct(pictures) == 3


def test_the_fonts_of_the_system_are_read_only_for_a_letter_that_needs_them(launch: Launch, tmp_path: Path) -> None:
    def reads_fonts(stem: str) -> bool:
        window = launch(*save(tmp_path, stem))
        window.rest()
        return "/fontconfig/" in Path(f"/proc/{window.process.pid}/maps").read_text()

    assert not reads_fonts("Müller\nάґ") and reads_fonts("脑")


def test_control_characters_are_symbols_on_one_line(launch: Launch, tmp_path: Path) -> None:
    window = launch(*save(tmp_path, "a\n脑" + os.fsdecode(b"\xff"), "a\nb", "a↵b", "a\tb", "a⇥b"))
    pictures = name_pictures(window)
    assert np.array_equal(*pictures[:2]) and np.array_equal(*pictures[2:]) and distinct(pictures) == 2
    assert window.xdotool("getwindowname", window.id) == "a↵脑\ufffd.npy - voxloupe"


def test_a_long_name_is_shortened_between_its_letters(launch: Launch, tmp_path: Path) -> None:
    window = launch(*save(tmp_path, "first", "a" + "脑" * 60, "a" + "脑" * 70))
    pictures = name_pictures(window)
    assert np.array_equal(*pictures) and np.ptp(pictures[0][:, -1]) < 10


def test_the_file_browser_opens_any_name(launch: Launch, tmp_path: Path) -> None:
    first, *_ = save(tmp_path / "odd", "0", *ODD)
    window = launch(first)
    window.resize(720, 560)
    for stem in ODD:
        shown = os.fsencode(stem + ".npy").decode(errors="replace")
        window.key("ctrl+o")
        window.click(f"file.{shown}")
        window.key("Return")
        assert names(finish(window)) == [shown]
    window.key("ctrl+o", "t", "w", "Tab", "Return")
    assert names(finish(window)) == ["two\nlines.npy"]
