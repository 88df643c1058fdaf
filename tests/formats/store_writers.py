"""Writes Zarr and N5 stores from their specifications. A store is a dict of each file's path and bytes."""

import bz2
import gzip
import io
import json
import lzma
import struct
import zipfile
import zlib

import numpy as np

from formats.container_writers import blosc_filter, lz4_literals, zstd_filter


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    return data + struct.pack("<I", crc ^ 0xFFFFFFFF)


def lz4_java(data):
    def block(stored, length):
        return b"LZ4Block\x20" + struct.pack("<3I", len(stored), length, 0) + stored

    return block(lz4_literals(data), len(data)) + block(b"", 0)


ENCODERS = {
    "blosc": blosc_filter,
    "zstd": zstd_filter,
    "zlib": zlib.compress,
    "gzip": lambda data: gzip.compress(data, mtime=0),
    "bz2": bz2.compress,
    "lzma": lambda data: lzma.compress(data, preset=0),
    "lz4": lambda data: struct.pack("<I", len(data)) + lz4_literals(data),
    "crc32c": crc32c,
}
N5_ENCODERS = ENCODERS | {"raw": bytes, "bzip2": bz2.compress, "xz": ENCODERS["lzma"], "lz4": lz4_java}


def document(**members):
    return json.dumps(members).encode()


def below(path, store):
    return {f"{path}/{key}": content for key, content in store.items()}


def edited(store, key, **members):
    """The store with other members in one of its documents."""
    return store | {key: document(**json.loads(store[key]) | members)}


def blocks(array, chunks, padded=True):
    """Each chunk's indices and values."""
    for index in np.ndindex(*(-(-size // step) for size, step in zip(array.shape, chunks, strict=True))):
        block = array[tuple(slice(i * step, (i + 1) * step) for i, step in zip(index, chunks, strict=True))]
        room = [(0, step - size) for size, step in zip(block.shape, chunks, strict=True)]
        yield index, np.pad(block, room).astype(array.dtype) if padded else block


def zarr2(array, chunks, codec=None, order="C", separator=".", fill=0, **attributes):
    metadata = document(
        zarr_format=2,
        shape=array.shape,
        chunks=chunks,
        dtype=array.dtype.str,
        compressor=codec and {"id": codec},
        filters=None,
        fill_value=fill,
        order=order,
        dimension_separator=separator,
    )
    encode = ENCODERS.get(codec, bytes)
    store = {separator.join(map(str, index)): encode(block.tobytes(order)) for index, block in blocks(array, chunks)}
    return {".zarray": metadata, ".zattrs": document(**attributes)} | store


def codec(name, **configuration):
    return {"name": name, "configuration": configuration}


BYTES = codec("bytes", endian="little")


def sharding(chunks, codecs=(BYTES,), location="end", checksum=True):
    index_codecs = [BYTES] + [codec("crc32c")] * checksum
    return codec(
        "sharding_indexed", chunk_shape=chunks, codecs=codecs, index_codecs=index_codecs, index_location=location
    )


def shard(block, chunk_shape, codecs, index_codecs, index_location):
    """Chunks of zeros are left out."""
    parts = [encoded(part, codecs) if part.any() else None for _, part in blocks(block, chunk_shape)]
    offset = len(encoded(np.zeros(2 * len(parts), "u8"), index_codecs)) if index_location == "start" else 0
    entries = []
    for part in parts:
        entries.append((offset, len(part)) if part else (2**64 - 1,) * 2)
        offset += len(part or b"")
    index, body = encoded(np.array(entries, "u8"), index_codecs), b"".join(filter(None, parts))
    return index + body if index_location == "start" else body + index


def encoded(data, codecs):
    for step in codecs:
        name, settings = step["name"], step["configuration"]
        if name == "transpose":
            data = data.transpose(settings["order"])
        elif name == "bytes":
            data = data.astype(data.dtype.newbyteorder(settings["endian"][0].upper())).tobytes()
        else:
            data = shard(data, **settings) if name == "sharding_indexed" else ENCODERS[name](data)
    return data


def zarr3(array, chunks, codecs=(BYTES,), keys="default", separator="/", fill=0, names=None):
    metadata = document(
        zarr_format=3,
        node_type="array",
        shape=array.shape,
        data_type=array.dtype.name,
        chunk_grid=codec("regular", chunk_shape=chunks),
        chunk_key_encoding=codec(keys, separator=separator),
        fill_value=fill,
        codecs=codecs,
        dimension_names=names,
    )
    prefix = ["c"] * (keys == "default")
    store = {separator.join([*prefix, *map(str, at)]): encoded(block, codecs) for at, block in blocks(array, chunks)}
    return {"zarr.json": metadata} | store


def group(version=2, **attributes):
    if version == 2:
        return {".zgroup": document(zarr_format=2), ".zattrs": document(**attributes)}
    return {"zarr.json": document(zarr_format=3, node_type="group", attributes=attributes)}


def ome_group(version="0.4", **attributes):
    return group(2, **attributes) if version == "0.4" else group(3, ome=attributes | {"version": version})


def transforms(scale, translation=None):
    steps = [{"type": "scale", "scale": scale}]
    return steps + [{"type": "translation", "translation": translation}] * (translation is not None)


def ome(levels, axes="zyx", version="0.4", chunk=2, unit="micrometer", whole=None, **attributes):
    """`levels` are pairs of an array and its transforms, and `whole` are the pyramid's own."""
    kinds = {"t": {"type": "time"}, "c": {"type": "channel"}}
    multiscale = {
        "axes": [{"name": name} | kinds.get(name, {"type": "space", "unit": unit}) for name in axes],
        "datasets": [{"path": f"s{i}", "coordinateTransformations": steps} for i, (_, steps) in enumerate(levels)],
    }
    multiscale |= {"version": version} if version == "0.4" else {}
    multiscale |= {"coordinateTransformations": whole} if whole else {}
    store = ome_group(version, multiscales=[multiscale], **attributes)
    for i, (array, _) in enumerate(levels):
        store |= below(f"s{i}", (zarr2 if version == "0.4" else zarr3)(array, [chunk] * array.ndim))
    return store


def with_labels(image, version="0.4", **labels):
    store = image | below("labels", ome_group(version, labels=list(labels)))
    for name, array in labels.items():
        store |= below(f"labels/{name}", ome([(array, transforms([1, 1, 1]))], version=version, **{"image-label": {}}))
    return store


def n5(array, chunks, compression="raw", padded=False, **attributes):
    metadata = document(
        dimensions=array.shape[::-1],
        blockSize=chunks[::-1],
        dataType=array.dtype.name,
        compression={"type": compression},
        **attributes,
    )
    store = {"attributes.json": metadata}
    for index, block in blocks(array, chunks, padded):
        header = struct.pack(f">2H{block.ndim}I", 0, block.ndim, *block.shape[::-1])
        values = block.astype(block.dtype.newbyteorder(">")).tobytes()
        store["/".join(map(str, index[::-1]))] = header + N5_ENCODERS[compression](values)
    return store


def zipped(store, method=zipfile.ZIP_STORED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for key, content in store.items():
            archive.writestr(zipfile.ZipInfo(key), content, method)
    return out.getvalue()


def as_text(store):
    """The form that the fuzz target for stores takes: each path and its bytes, after a line of the separator."""
    return b"".join(b"\n@@\n" + key.encode() + b"\n" + content for key, content in store.items())


def write_store(folder, store):
    for key, content in store.items():
        (folder / key).parent.mkdir(parents=True, exist_ok=True)
        (folder / key).write_bytes(content)
    return folder
