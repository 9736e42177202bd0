"""Lets a script import as it does when an IDE or `python -m` starts it. Python runs this first."""

import os
import sys


def add_folders_around(script: str) -> None:
    folder, names = os.path.dirname(script), []
    while folder.startswith(os.path.dirname(__file__) + "/"):
        folder, name = os.path.split(folder)
        # At the end of the path, it hides none of Python's own modules.
        sys.path.append(folder)
        names.insert(0, name)
    # Relative imports need a package, whose names can't have dots.
    while any("." in name for name in names):
        del names[0]
    sys.modules["__main__"].__package__ = ".".join(names)


add_folders_around(sys.argv[0])
