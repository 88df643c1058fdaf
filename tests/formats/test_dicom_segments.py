import numpy as np
import pytest

from formats import dicom_writer as d
from formats.dicom_writer import segmentation


def band(first, last):
    mask = np.zeros((3, 5), "u1")
    mask[1:, first : last + 1] = 1
    return mask


LEFT, RIGHT, EMPTY = band(0, 1), band(3, 4), band(1, 0)


@pytest.mark.parametrize("syntax", [d.IMPLICIT, d.DEFLATED])
def test_segments_are_numbers_on_their_own_slices(viewer, syntax):
    content = segmentation([(7, 9, RIGHT), (300, 3, LEFT), (7, 3, RIGHT), (2, 1, LEFT)], syntax=syntax)
    values = [2 * LEFT, 300 * LEFT.astype(int) + 7 * RIGHT, EMPTY, EMPTY, 7 * RIGHT]
    opened = viewer.open("a.dcm", content)
    opened.expect(values, [[-0.25, 0, 0, 0], [0, -0.5, 0, 0], [0, 0, 2, 1]], frames=1, holds_labels=True)
    assert opened.warnings == ""


@pytest.mark.parametrize(
    ("heights", "thickness", "slices", "warning"),
    [
        ([0, 6], 2, [0, 3], ""),
        ([0, 4, 10], 2, [0, 2, 5], ""),
        ([0, 3, 9], 1, [0, 1, 3], "steps of 3 mm"),
        ([0, 2, 5.4], None, [0, 1, 3], "unevenly"),
    ],
)
def test_step_of_a_file_that_states_none(viewer, heights, thickness, slices, warning):
    values = [LEFT if z in slices else EMPTY for z in range(slices[-1] + 1)]
    opened = viewer.open("a.dcm", segmentation([(1, z, LEFT) for z in heights], None, thickness))
    assert bool(opened.expect(values, warning=warning).warnings) == bool(warning)


def test_overlapping_segments_stay_whole_in_the_fewest_channels(viewer):
    masks = {1: band(0, 0), 3: band(0, 1), 4: band(1, 2), 2: band(2, 3), 5: band(4, 4)}  # in order, they would take 3
    opened = viewer.open("a.dcm", segmentation([(n, 0, mask) for n, mask in masks.items()])).expect(channels=2)
    values = opened.values()[0]
    assert sorted(look["label"] for look in opened.info["labels"]) == [1, 2, 3, 4, 5]
    for look in opened.info["labels"]:
        np.testing.assert_array_equal(values[..., look["channel"]] == look["label"], masks[look["label"]])
    assert np.count_nonzero(values) == sum(mask.sum() for mask in masks.values())


@pytest.mark.parametrize(
    ("character_set", "encoding", "name"),
    [
        ("ISO_IR 100", "latin-1", "Ödem = {"),
        ("ISO_IR 192", "utf-8", "печень"),
        ("\\ISO 2022 IR 87", "iso2022_jp", "肝"),
    ],
)
def test_names_and_colours(viewer, character_set, encoding, name):
    red = np.round([53.24 * 655.35, (80.09 + 128) * 257, (67.20 + 128) * 257])
    segments = [{"segment_number": 2, "label": "unused"}]
    segments += [{"segment_number": 1, "label": name.encode(encoding), "cielab": red}]
    segments += [{"segment_number": 3, "label": "grey", "cielab": [35117, 0x8080, 0x8080]}]
    opened = viewer.open("a.dcm", segmentation([(1, 0, LEFT)], segments=segments, character_set=character_set))
    looks = [(look["name"], look["color"]) for look in opened.info["labels"]]
    assert looks == [(name, "#ff0000"), ("unused", None), ("grey", "#808080")]


def test_fractions_count_from_one_half(viewer):
    fractions = np.tile(np.array([0, 49, 50, 80, 100], "u1"), (3, 1))
    content = segmentation([(4, 0, fractions)], segmentation="FRACTIONAL", full_fraction=100)
    viewer.open("a.dcm", content).expect([4 * (fractions >= 50)], warning="one half")
    content = segmentation([(1, 0, 255 * LEFT), (2, 0, 255 * RIGHT)], segmentation="FRACTIONAL", full_fraction=255)
    assert viewer.open("a.dcm", content).expect([LEFT + 2 * RIGHT]).warnings == ""


@pytest.mark.parametrize(("background", "syntax"), [(0, d.EXPLICIT), (65535, d.RLE)])
def test_label_map(viewer, background, syntax):
    labels = 1000 * LEFT.astype("<u2") + RIGHT
    stored = np.where(labels == 0, background, labels).astype("<u2")
    segments = [{"segment_number": n, "label": str(n)} for n in (background, 1, 1000)]
    stated = {"sop_class": d.LABEL_MAP, "segmentation": "LABELMAP", "segments": segments, "padding": background}
    if syntax == d.RLE:
        stated["pixels"] = [d.rle(stored), d.rle(stored[::-1])]
    content = segmentation([(0, 4, stored), (0, 0, stored[::-1])], syntax=syntax, **stated)
    opened = viewer.open("a.dcm", content).expect([labels[::-1], EMPTY, labels])
    assert [look["name"] for look in opened.info["labels"]] == ["1", "1000"]


def test_palette_of_a_label_map_gives_colours_and_not_values(viewer):
    tables = {}
    for name, table in {"red": [0, 255, 16, 0], "green": [0, 0, 32, 0], "blue": [0, 0, 48, 0]}.items():
        tables |= {f"{name}_range": [3, 0, 8], f"{name}_table": bytes(table)}
    labels = LEFT + 2 * RIGHT
    tables["segments"] = [{"segment_number": n} for n in range(3)]
    content = segmentation([(0, 0, labels)], segmentation="LABELMAP", photometric="PALETTE COLOR", **tables)
    opened = viewer.open("a.dcm", content).expect([labels])
    assert [look["color"] for look in opened.info["labels"]] == ["#ff0000", "#102030"]


def test_each_segmentation_of_a_series_has_its_own_numbers(viewer):
    viewer.write("a.dcm", segmentation([(1, 0, LEFT)], uid="1.1"))
    viewer.open("b.dcm", segmentation([(1, 0, RIGHT)], uid="1.2")).expect([RIGHT], warning="2 series")


def test_a_frame_must_name_its_segment(viewer):
    viewer.refuses("a.dcm", segmentation([(1, 0, LEFT), (0, 2, LEFT)]), "frame 2 of the segmentation names no segment")
