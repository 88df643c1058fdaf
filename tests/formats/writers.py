"""Small files of each format, written from the formats' specifications. Arrays are (z, y, x) unless said."""

import base64
import io
import lzma
import struct
import zlib

import numpy as np
from PIL import Image


def ramp(*shape, dtype="<i2"):
    """An array whose values all differ, so that any mix-up of axes shows."""
    shape = shape or (2, 3, 4)
    return np.arange(1, np.prod(shape) + 1).reshape(shape).astype(dtype)


def is_big(array):
    return array.dtype.byteorder == ">"


def as_text(array):
    return " ".join(str(value) for value in array.ravel()).encode() + b"\n"


NIFTI_TYPES = {"u1": 2, "i2": 4, "i4": 8, "f4": 16, "c8": 32, "f8": 64, "i1": 256, "u2": 512, "i8": 1024}
# name: (offset, struct code) in NIfTI-1, then in NIfTI-2
NIFTI_FIELDS = {
    "dim": (40, "8h", 16, "8q"),
    "datatype": (70, "h", 12, "h"),
    "pixdim": (76, "8f", 104, "8d"),
    "vox_offset": (108, "f", 168, "q"),
    "scale": (112, "2f", 176, "2d"),
    "units": (123, "B", 500, "i"),
    "qform_code": (252, "h", 344, "i"),
    "sform_code": (254, "h", 348, "i"),
    "quaternion": (256, "6f", 352, "6d"),
    "srows": (280, "12f", 400, "12d"),
    "magic": (344, "4s", 4, "8s"),
}


def nifti(array, version=1, sform=None, **fields):
    size = 348 if version == 1 else 540
    order = ">" if is_big(array) else "<"
    defaults = {
        "dim": [array.ndim, *array.shape[::-1], *[1] * (7 - array.ndim)],
        "datatype": NIFTI_TYPES[array.dtype.str[1:]],
        "pixdim": [1] * 8,
        "vox_offset": size + 4,
        "units": 2,
        "magic": b"n+1\0" if version == 1 else b"n+2\0\r\n\x1a\n",
    }
    if sform is not None:
        defaults |= {"sform_code": 1, "srows": list(np.ravel(sform))}
    header = bytearray(size + 4)
    struct.pack_into(order + "i", header, 0, size)
    for name, value in (defaults | fields).items():
        offset, code = NIFTI_FIELDS[name][2 * version - 2 : 2 * version]
        struct.pack_into(order + code, header, offset, *(value if isinstance(value, list) else [value]))
    return bytes(header) + array.tobytes()


def nrrd(array, data=None, **fields):
    defaults = {
        "type": {"float32": "float", "float64": "double"}.get(array.dtype.name, array.dtype.name),
        "dimension": array.ndim,
        "sizes": " ".join(map(str, array.shape[::-1])),
        "endian": "big" if is_big(array) else "little",
        "encoding": "raw",
    }
    lines = [f"{name.replace('_', ' ')}: {value}\n" for name, value in (defaults | fields).items()]
    return f"NRRD0005\n{''.join(lines)}\n".encode() + (array.tobytes() if data is None else data)


def metaimage(array, data=None, file="LOCAL", **fields):
    defaults = {
        "ObjectType": "Image",
        "NDims": array.ndim,
        "DimSize": " ".join(map(str, array.shape[::-1])),
        "BinaryDataByteOrderMSB": is_big(array),
        "ElementType": {"uint8": "MET_UCHAR", "int16": "MET_SHORT", "int32": "MET_LONG"}[array.dtype.name],
    }
    lines = [f"{name} = {value}\n" for name, value in (defaults | fields | {"ElementDataFile": file}).items()]
    return "".join(lines).encode() + (array.tobytes() if data is None else data)


MRC_FIELDS = {
    "size": (0, "3i"),
    "mode": (12, "i"),
    "start": (16, "3i"),
    "samples": (28, "3i"),
    "cell": (40, "3f"),
    "angles": (52, "3f"),
    "axes": (64, "3i"),
    "range": (76, "2f"),
    "space_group": (88, "i"),
    "extension": (92, "i"),
    "imod": (152, "2i"),
    "origin": (196, "3f"),
}
IMOD_STAMP = 1146047817


def mrc(array, **fields):
    size = list(array.shape[::-1])
    mode = {"u1": 0, "i1": 0, "i2": 1, "f4": 2, "c8": 4, "u2": 6, "f2": 12}[array.dtype.str[1:]]
    defaults = {"size": size, "mode": mode, "samples": size, "cell": size, "angles": [90] * 3, "axes": [1, 2, 3]}
    header = bytearray(1024 + fields.get("extension", 0))
    header[208:212] = b"MAP "
    for name, value in (defaults | fields).items():
        offset, code = MRC_FIELDS[name]
        struct.pack_into((">" if is_big(array) else "<") + code, header, offset, *np.ravel(value).tolist())
    return bytes(header) + array.tobytes()


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def vtk(array, section, data, encoding="BINARY", grid="SPACING 1 1 1", cells=False):
    dims = " ".join(str(size + cells) for size in array.shape[2::-1])
    count = f"{'CELL' if cells else 'POINT'}_DATA {np.prod(array.shape[:3])}"
    lines = ["# vtk DataFile Version 3.0", "title", encoding, "DATASET STRUCTURED_POINTS", f"DIMENSIONS {dims}"]
    return "\n".join([*lines, grid, count, section, ""]).encode() + data


def lz4_literals(block):
    """An LZ4 block of fewer than 270 bytes, without matches."""
    return (bytes([len(block) << 4]) if len(block) < 15 else bytes([0xF0, len(block) - 15])) + block


VTI_COMPRESSORS = {"ZLib": zlib.compress, "LZMA": lzma.compress, "LZ4": lz4_literals}


def vti(array, form="binary", compressor=None, wide=False, image="", cuts=()):
    """`form` is ascii, binary, raw or base64, of which the last two are appended. `cuts` part the pieces along z."""
    size_type = (">" if is_big(array) else "<") + ("u8" if wide else "u4")
    extent = f"0 {array.shape[2] - 1} 0 {array.shape[1] - 1}"
    pieces, appended = "", b""
    for first, last in zip([0, *cuts], [*cuts, len(array) - 1], strict=True):
        part = array[first : last + 1]
        data = part.tobytes()
        sizes = [len(data)]
        if compressor:
            blocks = [VTI_COMPRESSORS[compressor](data[at : at + 20]) for at in range(0, len(data), 20)]
            sizes, data = [len(blocks), 20, len(data) % 20, *map(len, blocks)], b"".join(blocks)
        framing = np.array(sizes, size_type).tobytes()
        encoded = base64.b64encode(framing) + base64.b64encode(data)
        inside = {"ascii": as_text(part), "binary": encoded}.get(form, b"").decode()
        where = f'format="{form}"' if inside else f'format="appended" offset="{len(appended)}"'
        appended += {"raw": framing + data, "base64": encoded}.get(form, b"")
        pieces += (
            f'<Piece Extent="{extent} {first} {last}"><PointData Scalars="density">'
            '<DataArray type="UInt8" Name="other" format="ascii">0</DataArray>'
            f'<DataArray type="Int16" Name="density" {where}>{inside}</DataArray></PointData></Piece>\n'
        )
    text = (
        f'<?xml version="1.0"?>\n<VTKFile type="ImageData" byte_order="{"Big" if is_big(array) else "Little"}Endian" '
        f'header_type="UInt{64 if wide else 32}" '
        + (f'compressor="vtk{compressor}DataCompressor"' if compressor else "")
        + f'>\n<ImageData WholeExtent="{extent} 0 {len(array) - 1}" {image}>\n{pieces}</ImageData>\n'
    ).encode()
    if appended:
        text += f'<AppendedData encoding="{form}">\n  _'.encode() + appended + b"\n</AppendedData>\n"
    return text + b"</VTKFile>\n"


def tiff_blocks(page, tile, planar):
    for plane in np.moveaxis(page, 2, 0)[..., None] if planar else [page]:
        if not tile:
            yield from (plane[top : top + 2] for top in range(0, len(plane), 2))
            continue
        padded = np.pad(plane, [(0, -plane.shape[0] % tile), (0, -plane.shape[1] % tile), (0, 0)])
        for top in range(0, padded.shape[0], tile):
            yield from (padded[top : top + tile, left : left + tile] for left in range(0, padded.shape[1], tile))


def tiff(pages, description="", resolution=None, tile=0, planar=False, deflate=False, big=False, tags=None):
    """Pages of (y, x) or (y, x, samples). `tags` maps a page's number to further tags."""
    order = ">" if is_big(pages[0]) else "<"
    word = order + ("Q" if big else "I")
    out = bytearray(b"MM" if order == ">" else b"II")
    out += struct.pack(order + "HHH", 43, 8, 0) if big else struct.pack(order + "H", 42)
    link = len(out)
    out += struct.pack(word, 0)

    def append(data):
        out.extend(data)
        return len(out) - len(data)

    def entry(tag, value):
        if isinstance(value, str):
            kind, count, data = 2, len(value.encode()) + 1, value.encode() + b"\0"
        elif isinstance(value, float):
            kind, count, data = 5, 1, struct.pack(order + "II", round(value * 1000), 1000)
        else:
            kind, count, data = 4, np.size(value), np.array(value, order + "u4").tobytes()
        room = struct.calcsize(word)
        inline = data.ljust(room, b"\0") if len(data) <= room else struct.pack(word, append(data))
        return struct.pack(order + "HH", tag, kind) + struct.pack(word, count) + inline

    for number, page in enumerate(pages):
        page = page.reshape(*page.shape[:2], -1)
        height, width, samples = page.shape
        blocks = [zlib.compress(b.tobytes()) if deflate else b.tobytes() for b in tiff_blocks(page, tile, planar)]
        offsets, counts = [append(block) for block in blocks], [len(block) for block in blocks]
        fields = {256: width, 257: height, 258: 8 * page.itemsize, 259: 8 if deflate else 1, 277: samples}
        fields |= {262: 2 if samples == 3 else 1, 284: 2 if planar else 1, 339: "?uif".index(page.dtype.kind)}
        fields |= {322: tile, 323: tile, 324: offsets, 325: counts} if tile else {273: offsets, 278: 2, 279: counts}
        fields |= {270: description} if description and number == 0 else {}
        fields |= {282: resolution[0], 283: resolution[1]} if resolution else {}
        entries = [entry(*field) for field in sorted((fields | (tags or {}).get(number, {})).items())]
        start = append(struct.pack(word if big else order + "H", len(entries)) + b"".join(entries))
        struct.pack_into(word, out, link, start)
        link = append(struct.pack(word, 0))
    return bytes(out)


def ome(pixels, inside="", images=1, root=""):
    image = f'<Image Name="stack"><Pixels SizeX="4" SizeY="3" {pixels}>{inside}</Pixels></Image>'
    return f'<?xml version="1.0" encoding="UTF-8"?><OME {root}>{image * images}</OME>'


def picture(image, form="PNG", **options):
    buffer = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(buffer, form, **options)
    return buffer.getvalue()
