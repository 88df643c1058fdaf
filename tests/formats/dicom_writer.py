"""DICOM files, written from PS3.5 and PS3.10."""

import struct
import zlib

import numpy as np

from formats.dicom_dictionary import DICTIONARY

IMPLICIT, EXPLICIT, BIG_ENDIAN = "1.2.840.10008.1.2", "1.2.840.10008.1.2.1", "1.2.840.10008.1.2.2"
DEFLATED, RLE = "1.2.840.10008.1.2.1.99", "1.2.840.10008.1.2.5"
JPEG, JPEG_2000 = "1.2.840.10008.1.2.4.50", "1.2.840.10008.1.2.4.90"
CT_IMAGE, TEXT_REPORT = "1.2.840.10008.5.1.4.1.1.2", "1.2.840.10008.5.1.4.1.1.88.11"
LABEL_MAP = "1.2.840.10008.5.1.4.1.1.66.7"

NUMBERS = {"US": "u2", "AT": "u2", "UL": "u4", "FL": "f4", "FD": "f8"}
LONG = ("SQ", "OB", "OW", "OF", "OD")


def item(data, order="<", element=0xE000):
    data += b"\0" * (len(data) % 2)
    return struct.pack(order + "HHI", 0xFFFE, element, len(data)) + data


def encode(attributes, syntax=EXPLICIT):
    """None leaves an attribute out. A sequence is a list of dictionaries, and compressed pixels one of fragments."""
    order = ">" if syntax == BIG_ENDIAN else "<"
    out = b""
    for (tag, vr), value in sorted((DICTIONARY[name], v) for name, v in attributes.items() if v is not None):
        length = None
        if vr == "SQ":
            data = b"".join(item(encode(entry, syntax), order) for entry in value)
        elif vr in NUMBERS:
            data = np.array(value).astype(order + NUMBERS[vr]).tobytes()
        elif vr == "OW" and isinstance(value, list):
            vr, length, data = "OB", 0xFFFFFFFF, b"".join(map(item, [b"", *value])) + item(b"", element=0xE0DD)
        elif isinstance(value, bytes):
            data = value
        else:
            data = "\\".join(map(str, np.ravel(value))).encode()
        data += (b"\0" if vr in ("UI", "OW") else b" ") * (len(data) % 2)
        out += struct.pack(order + "HH", tag >> 16, tag & 0xFFFF)
        if syntax == IMPLICIT:
            out += struct.pack("<I", len(data)) + data
        else:
            out += vr.encode() + struct.pack(order + ("xxI" if vr in LONG else "H"), length or len(data))
            out += data
    return out


def part10(attributes, syntax=EXPLICIT):
    meta = encode({"stored_class": attributes["sop_class"], "syntax": syntax})
    body = encode(attributes, syntax)
    if syntax == DEFLATED:
        body = zlib.compress(body)[2:-4]
    return bytes(128) + b"DICM" + encode({"meta_length": len(meta)}) + meta + body


def image_attributes(array, z=0, **attributes):
    """`array` is (y, x), or has frames before or samples after these where the attributes say so."""
    rows, columns = array.shape[1:3] if "frames" in attributes else array.shape[:2]
    bits = 8 * array.itemsize
    defaults = {"sop_class": CT_IMAGE, "series": "1.2.3", "rows": rows, "columns": columns, "pixels": array.tobytes()}
    defaults |= {"samples": 1, "photometric": "MONOCHROME2", "signed": int(array.dtype.kind == "i")}
    defaults |= {"allocated": bits, "stored": bits, "high_bit": attributes.get("stored", bits) - 1}
    return defaults | {"position": [0, 0, z], "orientation": [1, 0, 0, 0, 1, 0], "spacing": [1, 1]} | attributes


def dicom(array, z=0, syntax=EXPLICIT, **attributes):
    return part10(image_attributes(array, z, **attributes), syntax)


def rle(frame):
    """One fragment of literal runs: a segment for each byte of each sample, the highest byte first."""
    planes = frame.astype(frame.dtype.newbyteorder(">")).view("u1").reshape(*frame.shape[:2], -1)
    segments = [b"".join(bytes([len(row) - 1]) + row.tobytes() for row in plane) for plane in np.moveaxis(planes, 2, 0)]
    segments = [segment + b"\0" * (len(segment) % 2) for segment in segments]
    offsets = 64 + np.cumsum([0, *map(len, segments[:-1])])
    return np.array([len(segments), *offsets], "<u4").tobytes().ljust(64, b"\0") + b"".join(segments)


def functional(array, heights, own, common=None, measures=None, **attributes):
    """`own` and `common` are further functional groups, of each frame and of all."""
    shared = {"plane_orientation": [{"orientation": [1, 0, 0, 0, 1, 0]}]} | (common or {})
    shared["measures"] = [{"spacing": [0.5, 0.25]} | (measures or {})]
    per_frame = [{"plane_position": [{"position": [0, 0, z]}]} | more for z, more in zip(heights, own, strict=True)]
    absent = {"position": None, "orientation": None, "spacing": None}
    return dicom(array, frames=len(array), shared=[shared], per_frame=per_frame, **absent, **attributes)


def enhanced(array, heights, slopes, **attributes):
    return functional(
        array, heights, [{"transformation": [{"slope": s, "intercept": 0}]} for s in slopes], **attributes
    )


def segmentation(frames, step=2, thickness=None, **attributes):
    """`frames` holds a segment's number, a height and a mask for each. Masks are bits unless a type is given."""
    numbers, heights, masks = zip(*frames, strict=True)
    masks = np.array(masks)
    defaults = {"modality": "SEG", "segments": [{"segment_number": n, "label": f"part {n}"} for n in set(numbers)]}
    if "segmentation" not in attributes:
        bits = np.packbits(masks, bitorder="little").tobytes()
        defaults |= {"segmentation": "BINARY", "allocated": 1, "stored": 1, "pixels": bits}
    own = [{"identification": [{"segment": n}] if n else None} for n in numbers]
    measures = {"slice_spacing": step, "thickness": thickness}
    return functional(masks, heights, own, measures=measures, **defaults | attributes)


def tiled(slices, across, down):
    tiles = np.zeros((across * down, *slices.shape[1:]), slices.dtype)
    tiles[: len(slices)] = slices
    return np.block([list(row) for row in tiles.reshape(down, across, *slices.shape[1:])])


def csa(**entries):
    """Siemens' header of the second kind."""
    out = b"SV10\4\3\2\1" + struct.pack("<II", len(entries), 77)
    for name, values in entries.items():
        texts = [f"{value} \0".encode() for value in values] + [b""] * (6 - len(values))
        out += struct.pack("<64sI4sIII", name.encode() + b"\0junk", len(values), b"DS", 3, len(texts), 77)
        for text in texts:
            out += struct.pack("<4I", len(text), len(text), 77, len(text)) + text + bytes(-len(text) % 4)
    return out
