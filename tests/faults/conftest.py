from window.conftest import display, launch, numbered  # noqa: F401
