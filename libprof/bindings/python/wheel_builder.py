"""Builds the module's wheel for pip, with Meson.

It needs no package from an index, so it works on a machine with no network.
"""

import base64
import hashlib
import json
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return [tool for tool in ("meson", "ninja") if not shutil.which(tool)]


def _build(folder: Path) -> tuple[str, dict[str, bytes]]:
    """Return the version, and the contents of the package by their paths."""
    native, build, root = (folder / name for name in ("ini", "build", "root"))
    native.write_text(f"[binaries]\npython = {sys.executable!r}\n")
    subprocess.run(
        ["meson", "setup", build, "--native-file", native, "--prefix=/",
         "--libdir=libprof", "-Dpython.platlibdir=/", "-Ddebug=false",
         "-Dauto_features=disabled", "-Dpython=enabled"], check=True)
    subprocess.run(
        ["meson", "install", "-C", build, "--destdir", root], check=True)
    info = (build / "meson-info" / "intro-projectinfo.json").read_text()
    version: str = json.loads(info)["version"]
    # A wheel has no links, so the library goes by the name that is loaded.
    return version, {
        f"libprof/{file.name}": file.read_bytes()
        for file in (root / "libprof").iterdir()
        if file.is_file()
        and file.name not in ("libprof.so", f"libprof.so.{version}")}


def _record_line(path: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest())
    return f"{path},sha256={digest.decode().rstrip('=')},{len(contents)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        version, files = _build(Path(folder))
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    platform = sysconfig.get_platform().replace("-", "_")
    tag = f"{python}-{python}{sys.abiflags}-{platform}"
    info = f"libprof-{version}.dist-info"
    files[f"{info}/METADATA"] = (
        f"Metadata-Version: 2.1\nName: libprof\nVersion: {version}\n"
        "Summary: Time the zones of a Python program\nLicense: MIT\n").encode()
    files[f"{info}/WHEEL"] = (
        "Wheel-Version: 1.0\nGenerator: libprof\nRoot-Is-Purelib: false\n"
        f"Tag: {tag}\n").encode()
    record = "".join(_record_line(*file) for file in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    name = f"libprof-{version}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory) / name, "w") as wheel:
        for path, contents in files.items():
            wheel.writestr(path, contents)
    return name
