"""check_includes.py ROOT: checks includes against docs/architecture.md."""
import graphlib
import re
import sys
from pathlib import Path

SOURCE_FOLDERS = ["libprof", "viewer"]
INCLUDE_PATH = ["libprof", "libprof/include", "viewer"]
INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.*?)[">]', re.M)
TABLE_ROW = re.compile(r"^\| `((?:libprof|viewer)/[^`]+)` \|(.*)\|$", re.M)


class Layers:
    """What each part may include, and the order of the folders."""

    def __init__(self, text):
        self.allowed, self.order = {}, []
        for folder, rest in TABLE_ROW.findall(text):
            cells = rest.split("|")
            if len(cells) == 2:
                names = re.findall("`(.*?)`", cells[1])
                self.allowed[Path(folder)] = [Path(name) for name in names]
            else:
                self.order.append(Path(folder))

    def part_of(self, path):
        parts = [path, *path.parents]
        return next((each for each in parts if each in self.allowed), None)

    def place_of(self, folder):
        return self.order.index(folder) if folder in self.order else -1

    def lists(self, folder):
        is_named = folder in self.order or folder in self.allowed
        return is_named and self.part_of(folder) is not None

    def find_fault(self, file, header):
        part, other = self.part_of(file), self.part_of(header)
        if part == other:
            if self.place_of(header.parent) > self.place_of(file.parent):
                return "whose folder is listed after its own"
        # A folder does not stand for another part that lies inside it.
        elif part and not any(
            header.is_relative_to(folder) and self.part_of(folder) == other
            for folder in self.allowed[part]
        ):
            return f"which {part} may not"
        return None


def read_includes(root, file):
    """Yields the project's own files that it includes."""
    folders = [(root / file).parent] + [root / each for each in INCLUDE_PATH]
    for name in INCLUDE.findall((root / file).read_text()):
        for folder in folders:
            if (folder / name).is_file():
                yield (folder / name).resolve().relative_to(root)
                break


def module_of(file):
    return file.with_name(file.stem.removesuffix("-private"))


def find_faults(root):
    layers = Layers((root / "docs/architecture.md").read_text())
    files = sorted(
        file.relative_to(root)
        for folder in SOURCE_FOLDERS
        for file in (root / folder).rglob("*.[ch]")
    )
    for folder in sorted({file.parent for file in files}):
        if not layers.lists(folder):
            yield f"{folder}: docs/architecture.md does not list this folder"

    modules = graphlib.TopologicalSorter()
    for file in files:
        for header in read_includes(root, file):
            if module_of(header) != module_of(file):
                modules.add(module_of(file), module_of(header))
            if fault := layers.find_fault(file, header):
                yield f"{file}: includes {header}, {fault}"
    try:
        modules.prepare()
    except graphlib.CycleError as error:
        circle = ", ".join(map(str, error.args[1][1:]))
        yield f"These include each other in a circle: {circle}"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]).resolve())) or 0)
