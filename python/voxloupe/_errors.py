class Error(RuntimeError):
    """CUDA has failed, or no viewer can be started."""

    __module__ = "voxloupe"


class NotShown(Exception):
    """The viewer's doing, which must not end the program."""


class NoViewer(NotShown):
    pass
