"""`python -m voxloupe` runs the program, and so does the `voxloupe` that a wheel installs."""

import os
import sys

from ._errors import Error
from ._launch import BUNDLED_PROGRAM, environment_for, find_program, has_display


def main() -> None:
    try:
        # VOXLOUPE may name the wheel's own script.
        program = str(BUNDLED_PROGRAM) if BUNDLED_PROGRAM.exists() else find_program()
    except Error as error:
        sys.exit(f"voxloupe: {error}")
    os.execve(program, [program, *sys.argv[1:]], environment_for(program, has_display()))


if __name__ == "__main__":
    main()
