"""A kernel that packs a strided device array. It is PTX, which the driver compiles, so no toolkit is needed."""

from dataclasses import dataclass

from ._arrays import Array


@dataclass(frozen=True)
class Walk:
    """The order in which an array's words are read."""

    first: int  # an address
    word: int  # in bytes
    axes: tuple[tuple[int, int], ...]  # a size and a stride each, fastest first

    @property
    def is_packed(self) -> bool:
        return not self.axes or (len(self.axes) == 1 and self.axes[0][1] == self.word)


def walk_of(array: Array) -> Walk:
    scalar = array.scalar_bytes
    first, word = array.address, scalar
    axes = [(array.dtype.itemsize // scalar, scalar), *zip(array.shape[::-1], array.strides[::-1], strict=True)]
    axes = [(size, stride) for size, stride in axes if size > 1]
    # A scalar that is swapped or out of line is read byte by byte, as one more axis.
    if not array.dtype.isnative:
        first, word, axes = first + scalar - 1, 1, [(scalar, -1), *axes]
    elif first % scalar or any(stride % scalar for _, stride in axes):
        word, axes = 1, [(scalar, 1), *axes]
    merged: list[tuple[int, int]] = []
    for size, stride in axes:
        if merged and stride == merged[-1][0] * merged[-1][1]:
            merged[-1] = (merged[-1][0] * size, merged[-1][1])
        else:
            merged.append((size, stride))
    return Walk(first, word, tuple(merged))


def gather_source(axes: int, word: int) -> str:
    """gather(to, from, count, size0, stride0, ...), with a thread for each word."""
    parameters = "".join(f", .param .u64 size{i}, .param .u64 stride{i}" for i in range(axes))
    steps = "".join(
        f"""
  ld.param.u64 %size, [size{i}];
  ld.param.u64 %stride, [stride{i}];
  rem.u64 %place, %rest, %size;
  div.u64 %rest, %rest, %size;
  mad.lo.u64 %from, %place, %stride, %from;"""
        for i in range(axes)
    )
    return f"""
.version 6.0
.target sm_50
.address_size 64
.visible .entry gather(.param .u64 target, .param .u64 source, .param .u64 words{parameters}) {{
  .reg .pred %past;
  .reg .u32 %block, %width, %thread;
  .reg .u64 %to, %from, %count, %index, %rest, %place, %size, %stride, %value;
  mov.u32 %block, %ctaid.x;
  mov.u32 %width, %ntid.x;
  mov.u32 %thread, %tid.x;
  cvt.u64.u32 %index, %thread;
  mad.wide.u32 %index, %block, %width, %index;
  ld.param.u64 %count, [words];
  setp.ge.u64 %past, %index, %count;
  @%past ret;
  ld.param.u64 %from, [source];
  mov.u64 %rest, %index;{steps}
  ld.param.u64 %to, [target];
  mad.lo.u64 %to, %index, {word}, %to;
  ld.u{8 * word} %value, [%from];
  st.u{8 * word} [%to], %value;
  ret;
}}
"""
