"""Writes a folder of valid files for each fuzz target: python3 -m formats.seeds FOLDER"""

import bz2
import gzip
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

from formats import container_writers as c
from formats import dicom_writer as d
from formats import store_writers as s
from formats import writers as w

A = w.ramp()
BYTES = w.ramp(2, 3, 4, 3, dtype="u1")
STEPS = {"space_directions": "(1,0,0) (0,2,0) (0,0,3)", "space_origin": "(1,2,3)", "space_units": '"mm" "mm" "um"'}
SCALARS = "SCALARS density short 1\nLOOKUP_TABLE default"
IMAGEJ = "ImageJ=1.54\nimages=2\nchannels=2\nslices=1\nunit=micron\nzunit=nm\nspacing=2\ncf=0\nc0=1\nc1=2\n"
OME_PIXELS = 'DimensionOrder="XYZCT" SizeZ="2" SizeC="1" SizeT="1" PhysicalSizeX="2" PhysicalSizeXUnit="nm"'


def described(*files):
    """Each file's lines, with spaces between them and commas between values."""
    common = "Rows=3 Columns=4 NumberOfFrames=1 PixelChannels=1 PixelType=i16 PixelSpacing=1,2 "
    text = "\0".join(f"{common}ImageOrientationPatient=1,0,0,0,1,0 {lines}" for lines in files)
    return text.replace(" ", "\n").replace(",", "\\").encode()


def frame_groups(*frames):
    return f"NumberOfFrames={len(frames)} " + " ".join(f"PerFrameFunctionalGroupsSequence{{ {f} }}" for f in frames)


PET = (
    "Modality=PT Units=BQML PatientWeight=70 DecayCorrection=START RadionuclideTotalDose=3e8 RadionuclideHalfLife=6586 "
    "RadiopharmaceuticalStartTime=0900 SeriesTime=1100 AcquisitionDate=20200101 ActualFrameDuration=60000 "
    "ImagePositionPatient=0,0,0 WindowCenter=4 WindowWidth=8 PixelPaddingValue=65535"
)
SHARDS = [s.codec("transpose", order=[2, 0, 1]), s.sharding([2, 1, 2], [s.BYTES, s.codec("zstd")], checksum=False)]
LEVELS = [(A[None], s.transforms([1, 1, 2, 3])), (A[None, :, ::2, ::2], s.transforms([1, 1, 4, 6], [0, 0, 1, 1.5]))]
OMERO = {"channels": [{"label": "a", "color": "FF8000", "window": {"start": 1, "end": 9}}]}
XARRAY = s.below("a", s.zarr2(A, [2, 2, 4], "lz4", "F", _ARRAY_DIMENSIONS=list("zyx"), scale_factor=2))
N5_FINE = s.below("s0", s.n5(A, [2, 2, 4], "lz4", resolution=[1, 2, 3]))

SEEDS = {
    "nifti/forms.nii": w.nifti(A, sform=np.eye(4)[:3], qform_code=1, scale=[2, 1]),
    "nifti/second.nii": w.nifti(w.ramp(2, 2, 2, 3, 4, dtype=">f4"), version=2, qform_code=1),
    "nifti/packed.nii.gz": gzip.compress(w.nifti(A), mtime=0),
    "headers/raw.nrrd": w.nrrd(A, space="LPS", byte_skip=-1, **STEPS),
    "headers/text.nrrd": w.nrrd(A, w.as_text(A), encoding="ascii", spacings="1 nan 3", axis_mins="0 0 0"),
    "headers/hex.nrrd": w.nrrd(
        BYTES, BYTES.tobytes().hex().encode(), encoding="hex", kinds="RGB-color space space list"
    ),
    "headers/bzip2.nrrd": w.nrrd(A, bz2.compress(A.tobytes()), encoding="bzip2"),
    "headers/a.seg.nrrd": w.nrrd(
        BYTES, None, w.segments({"Name": "a", "Layer": 1, "Color": "1 0 0"}), kinds="list space space space"
    ),
    "headers/list.nhdr": w.nrrd(A, b"list.nhdr\nlist.nhdr\n", data_file="LIST"),
    "headers/0.mhd": w.metaimage(A, b"", file="%d.mhd 0 0 1"),
    "headers/plain.mha": w.metaimage(A, ElementSpacing="1 2 3", TransformMatrix="0 1 0 1 0 0 0 0 1", HeaderSize=-1),
    "headers/packed.mha": w.metaimage(A, zlib.compress(A.tobytes()), CompressedData=True, Offset="1 2 3"),
    "arrays/skewed.mrc": w.mrc(A, axes=[2, 3, 1], angles=[80, 90, 100], start=[1, 2, 3]),
    "arrays/nibbles.mrc": w.mrc(A, mode=101, space_group=401),
    "arrays/packed.map.gz": gzip.compress(w.mrc(A.astype(">f4")), mtime=0),
    "arrays/fortran.npy": w.npy(np.asfortranarray(BYTES)),
    "arrays/complex.npy": w.npy(A.astype(">c16")),
    "vtk/binary.vtk": w.vtk(A, SCALARS, A.astype(">i2").tobytes(), grid="FIELD f 1\nt 1 1 int\n1234\nORIGIN 1 2 3"),
    "vtk/colors.vtk": w.vtk(BYTES, "COLOR_SCALARS c 3", w.as_text(BYTES // 40), "ASCII", cells=True),
    "vtk/pieces.vti": w.vti(w.ramp(3, 2, 2), "ascii", cuts=[1]),
    "vtk/zlib.vti": w.vti(A, "binary", "ZLib", image='Spacing="1 2 3" Direction="0 1 0 1 0 0 0 0 1"'),
    "vtk/lz4.vti": w.vti(A, "raw", "LZ4", wide=True),
    "vtk/lzma.vti": w.vti(A, "base64", "LZMA"),
    "images/imagej.tif": w.tiff(A, IMAGEJ, resolution=(2.0, 4.0)),
    "images/stack.ome.tif": w.tiff(A, w.ome(OME_PIXELS, '<TiffData IFD="0" FirstZ="0" PlaneCount="2"/>'), big=True),
    "images/tiles.tif": w.tiff(BYTES, '{"shape": [2, 3, 4, 3], "axes": "TYXS"}', tile=16, planar=True, deflate=True),
    "images/looks.tif": w.tiff(A, IMAGEJ, tags={0: w.imagej_tags("<", "ab", [1, 2, 3, 4], [(0, 255, 0)])}),
    "images/depth.tif": w.tiff([A], '{"shape": [2, 3, 4], "axes": "XCZ"}', depth=1, deflate=True, tags={0: {274: 3}}),
    "images/stack.stk": w.metamorph(A, pixel_size=(2, 3)),
    "images/bits.tif": w.picture(Image.new("1", (9, 3), 1), "TIFF", compression="tiff_lzw"),
    "images/grey.png": w.picture(A[0].astype("u2")),
    "images/palette.png": w.picture(Image.fromarray(BYTES[0]).quantize(4)),
    "hdf5/chunks.h5": c.hdf5({"g/a": c.stored(A, chunks=(1, 2, 3), compression="gzip", shuffle=True), "b": A[0]}),
    "hdf5/imaris.h5": c.imaris([A[None, None]], {"ExtMin0": 1, "ExtMax0": 2}, [{"Color": "1 0 0"}]),
    "hdf5/bdv.h5": c.bdv({(0, 0): A}),
    "hdf5/netcdf.h5": c.netcdf(A, {"z": [1, 2], "y": None, "x": None}, {"_FillValue": 3}),
    "hdf5/minc.h5": c.minc(A, "zspace,yspace,xspace", [1, 2], [3, 4], {"xspace": {"step": 2}}),
    "hdf5/vtk.h5": c.vtkhdf({"PointData/a": A}),
    "filters/shuffle.chunk": bytes([0, 2, 0, 0, 0, 0]) + A.tobytes(),
    "filters/fletcher32.chunk": bytes([1, 0, 0, 0, 0, 0]) + bytes([0, 1, 0, 2, 3, 0, 4, 0]),
    "filters/lzf.chunk": bytes([2, 0, 0, 0, 0, 0]) + c.lzf_filter(A.tobytes()),
    "filters/lz4.chunk": bytes([3, 0, 0, 0, 0, 0]) + c.lz4_filter(A.tobytes()),
    "filters/bitshuffle.chunk": bytes([4, 0, 4, 2, 16, 2]) + c.bitshuffle_filter(A.tobytes() + b"xy"),
    # It names itself as the file of its images, which has to exist.
    "bdv/bdv.spim": c.spim_data(
        [(0, 0, ["2 0 0 0 0 2 0 0 0 0 5 0"])], "<integerpattern>0,2-6:2</integerpattern>", [(2, 0)]
    ).replace(b"a.h5", b"bdv.spim"),
    "mgh/plain.mgh": c.mgh(A),
    "mgh/packed.mgz": gzip.compress(c.mgh(w.ramp(2, 2, 3, 4, dtype="f4")), mtime=0),
    "npz/stored.npz": c.npz(a=A, b=BYTES),
    "npz/packed.npz": c.npz(np.savez_compressed, a=A),
    "stores/xarray.store": s.as_text(s.group() | XARRAY | s.below("x", s.zarr2(A[0, 0], [4], "blosc"))),
    "stores/shards.store": s.as_text(s.zarr3(A, [2, 2, 4], SHARDS, names=list("zyx"))),
    "stores/ome.store": s.as_text(s.with_labels(s.ome(LEVELS, "czyx", chunk=4, omero=OMERO), cells=A[:1, :2, :2])),
    "stores/n5.store": s.as_text(N5_FINE | s.below("s1", s.n5(A[:1], [2, 4, 4], "gzip"))),
    "zip/shards.zip": s.zipped(s.below("top", s.zarr3(A, [2, 4, 4], [s.sharding([2, 2, 2])]))),
    "zip/deflated.zip": s.zipped(s.zarr2(A, [2, 2, 4]), zipfile.ZIP_DEFLATED),
    "dicom/slices.descriptions": described(*(f"ImagePositionPatient=0,{z},{z} RescaleSlope={z}" for z in (1, 2, 4, 4))),
    "dicom/frames.descriptions": described(
        frame_groups("ImagePositionPatient=0,0,1", "ImagePositionPatient=0,0,1 DimensionIndexValues=1,2"),
        "NumberOfFrames=2 SeriesInstanceUID=2 ImagePositionPatient=0,0,0 GridFrameOffsetVector=0,2 DoseGridScaling=2",
        "NumberOfFrames=3 SOPInstanceUID=3 SpacingBetweenSlices=2",
        "NumberOfFrames=2 FrameTimeVector=0,40 SequenceOfUltrasoundRegions{ PhysicalDeltaX=1 }",
        "NumberOfFrames=4 SliceVector=1,2,1,2 TimeSlotVector=1,1,2,2 FrameTime=50 SpacingBetweenSlices=-2 "
        "DetectorInformationSequence{ ImagePositionPatient=0,0,9 }",
    ),
    "dicom/values.descriptions": described(
        *(f"{PET} AcquisitionTime=100{t}00 FrameReferenceTime={t}30000" for t in (1, 2)),
        "SeriesInstanceUID=2 ModalityLUTSequence{ LUTDescriptor=3,1,8 LUTData=513,7 }",
        "SeriesInstanceUID=3 RealWorldValueMappingSequence{ RealWorldValueLUTData=1,2 CodeValue=ms }",
    ),
    "dicom/tiles.descriptions": described(
        "Rows=4 ImageType=MOSAIC NumberOfImagesInMosaic=3 SliceNormalVector=0,0,-1 ImagePositionPatient=0,0,0 "
        "SliceThickness=2",
        "GridSliceSequence{ ImagePositionPatient=0,0,1 } GridSliceSequence{ ImagePositionPatient=0,0,2 }",
    ),
    "dicom/segments.descriptions": described(
        "SegmentationType=FRACTIONAL MaximumFractionalValue=2 PixelType=u8 SpacingBetweenSlices=2 "
        "SegmentSequence{ SegmentNumber=1 SegmentLabel=a RecommendedDisplayCIELabValue=9,8,7 } "
        + frame_groups(*(f"ImagePositionPatient=0,0,{z} ReferencedSegmentNumber={n}" for z, n in ["01", "02", "42"]))
    ),
    "dicom_files/gzipped/image.dcm": gzip.compress(d.segmentation([(1, 0, A[0] > 5)]), mtime=0),
    "dicom_files/enhanced/image.dcm": d.enhanced(A, [1, 2], [1, 2], syntax=d.IMPLICIT),
    "dicom_files/rle/image.dcm": d.dicom(A[0], syntax=d.RLE, pixels=[d.rle(A[0])]),
    "dicom_files/jpeg/image.dcm": d.dicom(
        BYTES[0, ..., 0], syntax=d.JPEG, pixels=[w.picture(BYTES[0, ..., 0], "JPEG")]
    ),
}

if __name__ == "__main__":
    for name, content in SEEDS.items():
        path = Path(sys.argv[1], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
