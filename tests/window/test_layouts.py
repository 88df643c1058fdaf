from itertools import combinations
from pathlib import Path

import pytest
from driver import Launch, State
from scans import ct_with_labels

PANES = {"slice", "compared", "3d", "compared-3d", "front", "side"}


def check_layout(state: State) -> None:
    """No label is wider than its control, nothing leaves the window or the panel, and no two things overlap."""
    assert not [name for name in state["texts"] if name.startswith("cut.")]
    rects = dict(state["rects"])
    left, top, width, height = rects.pop("window")
    panel_end = left + rects.pop("panel")[2]
    groups: dict[bool, list[str]] = {True: [], False: []}
    for name, (x, y, w, h) in rects.items():
        if w == 0 or name.split(".")[0] in PANES and name not in PANES or name in ("maximize", "message.dismiss"):
            continue  # handles, and controls that float over a pane
        scrolls = x < panel_end and not name.startswith(("menu.", "status."))
        assert left <= x and x + w <= (panel_end if scrolls else left + width), name
        assert scrolls or (top <= y and y + h <= top + height), name
        if not name.startswith(("single.", "divider.")):
            groups[scrolls].append(name)
    for names in groups.values():
        assert len(names) > 5
        for first, second in combinations(names, 2):
            a, b = rects[first], rects[second]
            assert any(a[i] + a[i + 2] <= b[i] or b[i] + b[i + 2] <= a[i] for i in (0, 1)), (first, second)


@pytest.mark.parametrize("scale", [1, 2])
def test_nothing_is_cut_off_or_overlaps(launch: Launch, tmp_path: Path, scale: int) -> None:
    window = launch(*ct_with_labels(tmp_path), VOXLOUPE_SCALE=str(scale))
    if scale == 1:
        for section in ["Measure", "Crop", "Camera", "Field"]:
            window.click(f"section.{section}")
    check_layout(window.resize(1280 * scale, 720 * scale))
    for key, layout in [("4", "four-up"), ("c", "compare"), ("m", "single")]:
        state = window.key(key)
        assert state["layout"] == layout
        check_layout(state)
