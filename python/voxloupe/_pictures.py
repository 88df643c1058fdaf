"""Encodes RGBA pictures for a notebook, without their alpha."""

import io
import struct
import zlib

import numpy as np
from numpy.typing import NDArray

_SUB_FILTER = 1


def png_of(picture: NDArray[np.uint8]) -> bytes:
    """It needs no Pillow, so that a notebook without the extra still gets a picture."""
    height, width, _ = picture.shape
    differences = np.diff(picture[..., :3], axis=1, prepend=np.uint8(0)).reshape(height, -1)
    rows = np.insert(differences, 0, _SUB_FILTER, axis=1)
    header = struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 3), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def jpeg_of(picture: NDArray[np.uint8]) -> bytes:
    from PIL import Image

    output = io.BytesIO()
    image = Image.frombuffer("RGBX", picture.shape[1::-1], picture, "raw", "RGBX", 0, 1)
    image.save(output, "JPEG", quality=85, subsampling="4:4:4")  # or thin lines and labels would lose their colours
    return output.getvalue()


def enlarged(picture: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    rows, columns = (np.arange(size) * own // size for size, own in zip((height, width), picture.shape, strict=False))
    return picture.take(rows, 0).take(columns, 1)
