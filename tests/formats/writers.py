"""Small files of each format, written from the formats' specifications. Arrays are (z, y, x) unless said."""

import base64
import io
import itertools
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
    "intent": (68, "h", 504, "i"),
    "datatype": (70, "h", 12, "h"),
    "pixdim": (76, "8f", 104, "8d"),
    "vox_offset": (108, "f", 168, "q"),
    "scale": (112, "2f", 176, "2d"),
    "units": (123, "B", 500, "i"),
    "cal_max_min": (124, "2f", 192, "2d"),
    "descrip": (148, "80s", 240, "80s"),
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


def nifti_field(content, name):
    """Of a little-endian NIfTI-1 file."""
    offset, code = NIFTI_FIELDS[name][:2]
    values = struct.unpack_from("<" + code, content, offset)
    return list(values) if len(values) > 1 else values[0]


def nrrd(array, data=None, pairs=None, **fields):
    defaults = {
        "type": {"float32": "float", "float64": "double"}.get(array.dtype.name, array.dtype.name),
        "dimension": array.ndim,
        "sizes": " ".join(map(str, array.shape[::-1])),
        "endian": "big" if is_big(array) else "little",
        "encoding": "raw",
    }
    lines = [f"{name.replace('_', ' ')}: {value}\n" for name, value in (defaults | fields).items()]
    lines += [f"{key}:={value}\n" for key, value in (pairs or {}).items()]
    return f"NRRD0005\n{''.join(lines)}\n".encode() + (array.tobytes() if data is None else data)


def segments(*parts):
    """Slicer's pairs for `nrrd`."""
    return {f"Segment{i}_{key}": value for i, part in enumerate(parts) for key, value in part.items()}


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
    "extension_type": (104, "4s"),
    "version": (108, "i"),
    "imod": (152, "2i"),
    "origin": (196, "3f"),
    "label": (224, "80s"),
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


def tiff_blocks(page, tile, planar, depth):
    """Of a page of (z, y, x, samples)."""
    block = (depth, tile, tile) if tile else (1, 2, page.shape[2])
    for plane in np.moveaxis(page, 3, 0)[..., None] if planar else [page]:
        if tile:
            plane = np.pad(
                plane, [*((0, -size % step) for size, step in zip(plane.shape, block, strict=False)), (0, 0)]
            )
        for z, y, x in itertools.product(*map(range, (0, 0, 0), plane.shape, block)):
            yield plane[z : z + block[0], y : y + block[1], x : x + block[2]]


def tiff(pages, description="", resolution=None, tile=0, planar=False, deflate=False, big=False, tags=None, depth=0):
    """Pages of (y, x) or (y, x, samples); with `depth`, which is that of a tile, they have z in front.

    `tags` maps a page's number to further tags. A tuple is a tag's type, count and bytes.
    """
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
        elif isinstance(value, tuple):
            kind, count, data = value
        elif isinstance(value, float):
            kind, count, data = 5, 1, struct.pack(order + "II", round(value * 1000), 1000)
        else:
            kind, count, data = 4, np.size(value), np.array(value, order + "u4").tobytes()
        room = struct.calcsize(word)
        inline = data.ljust(room, b"\0") if len(data) <= room else struct.pack(word, append(data))
        return struct.pack(order + "HH", tag, kind) + struct.pack(word, count) + inline

    for number, page in enumerate(pages):
        page = page if depth else page[None]
        page = page.reshape(*page.shape[:3], -1)
        slices, height, width, samples = page.shape
        blocks = [b.tobytes() for b in tiff_blocks(page, tile, planar, depth or 1)]
        blocks = [zlib.compress(block) for block in blocks] if deflate else blocks
        offsets, counts = [append(block) for block in blocks], [len(block) for block in blocks]
        fields = {256: width, 257: height, 258: 8 * page.itemsize, 259: 8 if deflate else 1, 277: samples}
        fields |= {262: 2 if samples == 3 else 1, 284: 2 if planar else 1, 339: "?uif".index(page.dtype.kind)}
        fields |= {322: tile, 323: tile, 324: offsets, 325: counts} if tile else {273: offsets, 278: 2, 279: counts}
        fields |= {32997: slices} if depth else {}
        fields |= {32998: depth} if depth and tile else {}
        fields |= {270: description} if description and number == 0 else {}
        fields |= {282: resolution[0], 283: resolution[1]} if resolution else {}
        entries = [entry(*field) for field in sorted((fields | (tags or {}).get(number, {})).items())]
        start = append(struct.pack(word if big else order + "H", len(entries)) + b"".join(entries))
        struct.pack_into(word, out, link, start)
        link = append(struct.pack(word, 0))
    return bytes(out)


def imagej_tags(order="<", labels=(), ranges=(), colors=()):
    """ImageJ's private tags, with a ramp up to each of the colours."""
    groups = {
        b"info": ["words".encode("utf-16-le")],
        b"labl": [label.encode("utf-16-le" if order == "<" else "utf-16-be") for label in labels],
        b"rang": [np.array(ranges, order + "f8").tobytes()] if ranges else [],
        b"luts": [np.linspace(0, color, 256).T.round().astype("u1").tobytes() for color in colors],
    }
    words = [b"IJIJ", *(word for kind, items in groups.items() for word in (kind, len(items).to_bytes(4, "big")))]
    items = [b"".join(word[:: -1 if order == "<" else 1] for word in words), *itertools.chain(*groups.values())]
    return {50838: [len(item) for item in items], 50839: (1, sum(map(len, items)), b"".join(items))}


def metamorph(array, z_step=1.0, milliseconds=0, pixel_size=None):
    """One directory, after which come the calibration's values. `pixel_size` is in microns."""
    count, height, width = array.shape
    planes = np.array([[z_step * 100, 100, 2460000, i * milliseconds, 0, 0] for i in range(count)], "<u4")
    values = np.array([[size * 1000, 1000] for size in pixel_size or (1, 1)], "<u4").tobytes() + b"\3\0\0\0um\0"

    def before_values(end):
        settings = np.array([0, 1, 3, pixel_size is not None, 4, end, 5, end + 8, 6, end + 16], "<u4")
        tags = {257: height, 273: 8, 278: height, 279: array[0].nbytes}
        tags |= {33628: (4, 5, settings.tobytes()), 33629: (5, count, planes.tobytes())}
        return tiff([array.reshape(-1, width)], tags={0: tags})

    return before_values(len(before_values(0))) + values


def ome(pixels, inside="", images=1, root=""):
    image = f'<Image Name="stack"><Pixels SizeX="4" SizeY="3" {pixels}>{inside}</Pixels></Image>'
    return f'<?xml version="1.0" encoding="UTF-8"?><OME {root}>{image * images}</OME>'


def picture(image, form="PNG", **options):
    buffer = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(buffer, form, **options)
    return buffer.getvalue()
