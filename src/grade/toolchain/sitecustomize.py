"""Lets a script import as it does when an IDE or `python -m` starts it. Python runs this first."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

TOP = os.path.dirname(__file__)


class AnyFolderFinder:
    """Seeks a missing module in all folders, since an IDE or a relative `sys.path` may have added any."""

    @staticmethod
    def find_spec(name: str, package_path: object, *_: object) -> "ModuleSpec | None":
        if package_path is not None:
            return None
        entries = (str(entry).replace("\\", "/").rstrip("/") for entry in sys.path)
        named = {os.path.basename(entry) for entry in entries}
        folders = sorted(folder for folder, _, _ in os.walk(TOP))
        # The folders whose names are on the path go first.
        folders.sort(key=lambda folder: os.path.basename(folder) not in named)
        return PathFinder.find_spec(name, folders)


def add_folders_around(script: str) -> None:
    folder, names = os.path.dirname(script), []
    while folder.startswith(TOP + "/"):
        folder, name = os.path.split(folder)
        # At the end of the path, it hides none of Python's own modules.
        sys.path.append(folder)
        names.insert(0, name)
    # Relative imports need a package, whose names can't have dots.
    while any("." in name for name in names):
        del names[0]
    sys.modules["__main__"].__package__ = ".".join(names)


add_folders_around(sys.argv[0])
sys.meta_path.append(AnyFolderFinder)
