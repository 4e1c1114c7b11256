"""check_includes.py ROOT: fails on an include that ROOT/docs/architecture.md does not allow."""
import graphlib
import re
import sys
from pathlib import Path

SOURCE_FOLDERS = ['libprof', 'viewer']
INCLUDE_PATH = ['libprof', 'libprof/include', 'viewer']


def read_tables(root):
    """Returns what each part may include, and the folders in their order."""
    allowed, order = {}, []
    for line in (root / 'docs/architecture.md').read_text().splitlines():
        if row := re.fullmatch(r'\| `((?:libprof|viewer)/[^`]+)` \|(.*)\|', line):
            cells = row[2].split('|')
            if len(cells) == 2:
                allowed[Path(row[1])] = [Path(name) for name in re.findall('`(.*?)`', cells[1])]
            else:
                order.append(Path(row[1]))
    return allowed, order


def read_includes(root):
    """Returns the project's files that each source file includes."""
    includes = {}
    for folder in SOURCE_FOLDERS:
        for file in sorted((root / folder).rglob('*.[ch]')):
            found = includes[file.relative_to(root)] = []
            for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', file.read_text(), re.M):
                places = [file.parent / name] + [root / each / name for each in INCLUDE_PATH]
                found += [path.resolve().relative_to(root) for path in places if path.is_file()][:1]
    return includes


def module_of(file):
    return file.with_name(file.stem.removesuffix('-private'))


def find_faults(root):
    allowed, order = read_tables(root)
    includes = read_includes(root)

    def part_of(folder):
        return next((each for each in [folder, *folder.parents] if each in allowed), None)

    def place_of(folder):
        return order.index(folder) if folder in order else -1

    for folder in sorted({file.parent for file in includes}):
        if not part_of(folder) or (folder not in order and folder not in allowed):
            yield f'{folder}: docs/architecture.md does not list this folder'

    modules = graphlib.TopologicalSorter()
    for file, headers in includes.items():
        part = part_of(file.parent)
        for header in headers:
            if module_of(header) != module_of(file):
                modules.add(module_of(file), module_of(header))
            if part == part_of(header.parent):
                if place_of(header.parent) > place_of(file.parent):
                    yield f'{file}: includes {header}, whose folder is listed after its own'
            elif part and not any(within(header, each, part_of) for each in allowed[part]):
                yield f'{file}: includes {header}, which {part} may not'
    try:
        modules.prepare()
    except graphlib.CycleError as error:
        yield 'These include each other in a circle: ' + ', '.join(map(str, error.args[1][1:]))


def within(header, folder, part_of):
    """A folder does not stand for another part that lies inside it."""
    return header.is_relative_to(folder) and part_of(header.parent) == part_of(folder)


if __name__ == '__main__':
    faults = list(find_faults(Path(sys.argv[1]).resolve()))
    print(*faults, sep='\n', end='\n' if faults else '')
    sys.exit(bool(faults))
