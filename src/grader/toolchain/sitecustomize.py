"""Lets a script import as it does when an IDE or `python -m` starts it. Python runs this first."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

TOP = os.path.dirname(__file__)
SCRIPT = sys.argv[0]


class AnyFolderFinder:
    """Seeks a missing module in all folders, since an IDE or a relative `sys.path` may have added any."""

    @staticmethod
    def find_spec(name: str, package_path: object, *_: object) -> "ModuleSpec | None":
        if package_path is not None:
            return None
        entries = (str(entry).replace("\\", "/").rstrip("/") for entry in sys.path)
        names_on_path = {os.path.basename(entry) for entry in entries}
        names_on_path.discard(os.path.basename(os.path.dirname(SCRIPT)))

        def distance(folder: str) -> tuple:
            shared = len(os.path.commonpath([folder, SCRIPT]))
            return os.path.basename(folder) not in names_on_path, -shared, folder

        folders = (folder for folder, _, _ in os.walk(TOP))
        return PathFinder.find_spec(name, sorted(folders, key=distance))


def package_of_script() -> str:
    """Relative imports need a package, whose names can't have dots."""
    names = os.path.relpath(os.path.dirname(SCRIPT), TOP).split("/")
    while any("." in name for name in names):
        del names[0]
    return ".".join(names)


sys.meta_path.append(AnyFolderFinder)
sys.modules["__main__"].__package__ = package_of_script()
