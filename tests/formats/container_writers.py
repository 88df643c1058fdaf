"""Small HDF5, MGH and .npz files. Arrays are (z, y, x) unless said."""

import io
import struct

import h5py
import numpy as np

from formats.writers import lz4_literals


def stored(array, attrs=None, **options):
    """A member for `hdf5`: a dataset with attributes, and h5py's options."""

    def add(file, path):
        file.create_dataset(path, data=array, track_times=False, **options).attrs.update(attrs or {})

    return add


def filtered(array, number, encode, parameters=(), skipped=0):
    """A member for `hdf5`: a dataset with a chunk for each slice, encoded here for a filter that h5py lacks."""

    def add(file, path):
        options = {"compression": number, "compression_opts": parameters, "allow_unknown_filter": True}
        chunks = (1, *array.shape[1:])
        dataset = file.create_dataset(path, array.shape, array.dtype, chunks=chunks, track_times=False, **options)
        for z, plane in enumerate(array):
            dataset.id.write_direct_chunk((z, 0, 0), encode(plane.tobytes()), skipped)

    return add


def hdf5(members, **options):
    """Each path has an array, a link, a group's attributes, or a function that adds it."""
    content = io.BytesIO()
    with h5py.File(content, "w", **options) as file:
        for path, member in members.items():
            if isinstance(member, dict):
                file.require_group(path).attrs.update(member)
            elif isinstance(member, np.ndarray):
                stored(member)(file, path)
            elif callable(member):
                member(file, path)
            else:
                file[path] = member
    return content.getvalue()


def pieces(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def sized(block):
    return struct.pack(">I", len(block)) + block


def lz4_filter(data, block=32):
    """Every other block is stored as it is."""
    blocks = [part if i % 2 else lz4_literals(part) for i, part in enumerate(pieces(data, block))]
    return struct.pack(">QI", len(data), block) + b"".join(map(sized, blocks))


def bitshuffle_filter(data, width=2, block=16, lz4=True):
    whole = len(data) // (8 * width) * 8 * width
    blocks = []
    for part in pieces(data[:whole], block * width):
        bits = np.unpackbits(np.frombuffer(part, "u1").reshape(-1, width), axis=1, bitorder="little")
        rows = np.packbits(bits.T, axis=1, bitorder="little").tobytes()
        blocks.append(sized(lz4_literals(rows)) if lz4 else rows)
    return (struct.pack(">QI", len(data), block * width) if lz4 else b"") + b"".join(blocks) + data[whole:]


def lzf_filter(data):
    return b"".join(bytes([len(run) - 1]) + run for run in pieces(data, 32))


def blosc_filter(data):
    """The form that Blosc gives to what it cannot shorten."""
    return struct.pack("<4B3I", 2, 1, 2, 1, len(data), len(data), len(data) + 16) + data


def zstd_filter(data):
    """A frame of one raw block."""
    return struct.pack("<IBI", 0xFD2FB528, 0xA0, len(data)) + (len(data) << 3 | 1).to_bytes(3, "little") + data


def letters(**texts):
    """Attributes as Imaris writes them."""
    return {name: np.frombuffer(str(text).encode(), "S1") for name, text in texts.items()}


def imaris(levels, image, channels=(), **sizes):
    """Each level is (t, c, z, y, x)."""
    members = {"DataSetInfo/Image": letters(**image)}
    members |= {f"DataSetInfo/Channel {c}": letters(**info) for c, info in enumerate(channels)}
    for number, level in enumerate(levels):
        for t, c in np.ndindex(level.shape[:2]):
            group = f"DataSet/ResolutionLevel {number}/TimePoint {t}/Channel {c}"
            own = {f"ImageSize{axis}": size for axis, size in zip("ZYX", level.shape[2:], strict=True)}
            members[group] = letters(**own | sizes)
            padded = np.pad(level[t, c], [(0, -size % 4) for size in level.shape[2:]], constant_values=9999)
            members[group + "/Data"] = stored(padded, chunks=(4, 4, 4), compression="gzip")
    return hdf5(members)


def bdv(views):
    """`views` has an array for each time point and setup. The second level halves x and y."""
    members = {}
    for (time, setup), array in views.items():
        members[f"s{setup:02}/resolutions"] = np.array([[1.0, 1, 1], [2, 2, 1]])
        for level, cells in enumerate([array, array[:, ::2, ::2]]):
            members[f"t{time:05}/s{setup:02}/{level}/cells"] = stored(cells, chunks=(1, 2, 2))
    return hdf5(members)


def spim_data(setups, times="<first>0</first><last>0</last>", missing=(), first=0):
    """Each setup is its tile, its channel and its transforms, of 12 numbers each. The images are in a.h5."""
    described, registered = "", ""
    for number, (tile, channel, transforms) in enumerate(setups):
        described += f"""<ViewSetup><id>{number}</id><voxelSize><unit>micron</unit><size>2 2 5</size></voxelSize>
            <attributes><channel>{channel}</channel><tile>{tile}</tile></attributes></ViewSetup>"""
        listed = "".join(f"<ViewTransform><affine>{rows}</affine></ViewTransform>" for rows in transforms)
        registered += f'<ViewRegistration timepoint="{first}" setup="{number}">{listed}</ViewRegistration>'
    names = "".join(f"<Channel><id>{c}</id><name>dye {c}</name></Channel>" for c in range(2))
    absent = "".join(f'<MissingView timepoint="{time}" setup="{setup}"/>' for time, setup in missing)
    return f"""<?xml version="1.0"?><SpimData version="0.2"><BasePath type="relative">.</BasePath><SequenceDescription>
        <ImageLoader format="bdv.hdf5"><hdf5 type="relative">a.h5</hdf5></ImageLoader>
        <ViewSetups>{described}<Attributes name="channel">{names}</Attributes></ViewSetups>
        <Timepoints>{times}</Timepoints><MissingViews>{absent}</MissingViews></SequenceDescription>
        <ViewRegistrations>{registered}</ViewRegistrations></SpimData>""".encode()


def netcdf(array, dimensions, attrs=None, unit="m", **options):
    """`dimensions` has the coordinates, or None, for the name of each axis."""

    def add(file, path):
        stored(array, attrs, **options)(file, path)
        for axis, (name, places) in enumerate(dimensions.items()):
            bare = places is None
            stored(np.zeros(array.shape[axis]) if bare else places, {"units": unit})(file, name)
            file[name].make_scale("This is a netCDF dimension but not a netCDF variable." if bare else name)
            file[path].dims[axis].attach_scale(file[name])

    return hdf5({"/": {"_NCProperties": "version=2"}, "field": add})


def minc(array, order, least, most, dimensions=None, valid=(0, 100), **options):
    members = {f"minc-2.0/dimensions/{name}": stored(0, attrs) for name, attrs in (dimensions or {}).items()}
    members["minc-2.0/image/0/image"] = stored(array, {"dimorder": order, "valid_range": valid}, **options)
    for name, values in ("min", least), ("max", most):
        slices = ",".join(order.split(",")[: np.ndim(values)])
        members[f"minc-2.0/image/0/image-{name}"] = stored(np.array(values, float), {"dimorder": slices})
    return hdf5(members)


def vtkhdf(members, extent=(0, 3, 0, 2, 0, 1), **attrs):
    top = {"Type": "ImageData", "WholeExtent": extent} | attrs
    return hdf5({"VTKHDF": top} | {f"VTKHDF/{path}": member for path, member in members.items()})


def mgh(array, spacing=(1, 1, 1), directions=(1, 0, 0, 0, 1, 0, 0, 0, 1), centre=(0, 0, 0), placed=1, code=None):
    """The array may be (t, z, y, x)."""
    code = {"u1": 0, "i4": 1, "f4": 3, "i2": 4, "u2": 10}[array.dtype.str[1:]] if code is None else code
    header = struct.pack(">7ih15f", 1, *(*array.shape[::-1], 1)[:4], code, 0, placed, *spacing, *directions, *centre)
    return header.ljust(284, b"\0") + array.astype(array.dtype.newbyteorder(">")).tobytes() + bytes(20)


def npz(save=np.savez, **arrays):
    content = io.BytesIO()
    save(content, **arrays)
    return content.getvalue()
