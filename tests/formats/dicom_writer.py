"""DICOM files, written from PS3.5 and PS3.10."""

import struct
import zlib

import numpy as np

IMPLICIT, EXPLICIT, BIG_ENDIAN = "1.2.840.10008.1.2", "1.2.840.10008.1.2.1", "1.2.840.10008.1.2.2"
DEFLATED, RLE = "1.2.840.10008.1.2.1.99", "1.2.840.10008.1.2.5"
JPEG, JPEG_2000 = "1.2.840.10008.1.2.4.50", "1.2.840.10008.1.2.4.90"
CT_IMAGE, TEXT_REPORT = "1.2.840.10008.5.1.4.1.1.2", "1.2.840.10008.5.1.4.1.1.88.11"

DICTIONARY = {
    "meta_length": (0x0002_0000, "UL"),
    "stored_class": (0x0002_0002, "UI"),
    "syntax": (0x0002_0010, "UI"),
    "sop_class": (0x0008_0016, "UI"),
    "uid": (0x0008_0018, "UI"),
    "description": (0x0008_103E, "LO"),
    "thickness": (0x0018_0050, "DS"),
    "slice_spacing": (0x0018_0088, "DS"),
    "series": (0x0020_000E, "UI"),
    "series_number": (0x0020_0011, "IS"),
    "instance": (0x0020_0013, "IS"),
    "position": (0x0020_0032, "DS"),
    "orientation": (0x0020_0037, "DS"),
    "time": (0x0020_0100, "IS"),
    "plane_position": (0x0020_9113, "SQ"),
    "plane_orientation": (0x0020_9116, "SQ"),
    "samples": (0x0028_0002, "US"),
    "photometric": (0x0028_0004, "CS"),
    "planar": (0x0028_0006, "US"),
    "frames": (0x0028_0008, "IS"),
    "rows": (0x0028_0010, "US"),
    "columns": (0x0028_0011, "US"),
    "spacing": (0x0028_0030, "DS"),
    "allocated": (0x0028_0100, "US"),
    "stored": (0x0028_0101, "US"),
    "high_bit": (0x0028_0102, "US"),
    "signed": (0x0028_0103, "US"),
    "intercept": (0x0028_1052, "DS"),
    "slope": (0x0028_1053, "DS"),
    **{f"{color}_range": (0x0028_1101 + i, "US") for i, color in enumerate(["red", "green", "blue"])},
    **{f"{color}_table": (0x0028_1201 + i, "OW") for i, color in enumerate(["red", "green", "blue"])},
    "measures": (0x0028_9110, "SQ"),
    "transformation": (0x0028_9145, "SQ"),
    "frame_offsets": (0x3004_000C, "DS"),
    "dose_scale": (0x3004_000E, "DS"),
    "shared": (0x5200_9229, "SQ"),
    "per_frame": (0x5200_9230, "SQ"),
    "float_pixels": (0x7FE0_0008, "OF"),
    "pixels": (0x7FE0_0010, "OW"),
}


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
        elif vr in ("US", "UL"):
            data = np.array(value, order + ("u2" if vr == "US" else "u4")).tobytes()
        elif vr == "OW" and isinstance(value, list):
            vr, length, data = "OB", 0xFFFFFFFF, b"".join(map(item, [b"", *value])) + item(b"", element=0xE0DD)
        elif vr in ("OW", "OF"):
            data = value
        else:
            data = "\\".join(map(str, np.ravel(value))).encode()
        data += (b"\0" if vr in ("UI", "OW") else b" ") * (len(data) % 2)
        out += struct.pack(order + "HH", tag >> 16, tag & 0xFFFF)
        if syntax == IMPLICIT:
            out += struct.pack("<I", len(data)) + data
        else:
            out += vr.encode() + struct.pack(
                order + ("xxI" if vr in ("SQ", "OB", "OW", "OF") else "H"), length or len(data)
            )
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


def enhanced(array, heights, slopes, **attributes):
    shared = {"plane_orientation": [{"orientation": [1, 0, 0, 0, 1, 0]}], "measures": [{"spacing": [0.5, 0.25]}]}
    per_frame = [
        {"plane_position": [{"position": [0, 0, z]}], "transformation": [{"slope": slope, "intercept": 0}]}
        for z, slope in zip(heights, slopes, strict=True)
    ]
    absent = {"position": None, "orientation": None, "spacing": None}
    return dicom(array, frames=len(array), shared=[shared], per_frame=per_frame, **absent, **attributes)
