"""Checks that a Flatpak manifest grants only what the viewer needs."""

import json
import re
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    manifest = json.load(file)
display = {"--socket=wayland", "--socket=fallback-x11", "--share=ipc",
           "--device=dri"}
assert set(manifest["finish-args"]) - display == {
    "--filesystem=xdg-run/prof:create"}
for module in manifest["modules"]:
    for source in module["sources"]:
        if source["type"] == "git":
            assert re.fullmatch("[0-9a-f]{40}", source["commit"]), source
        elif source["type"] not in ("dir", "shell"):
            assert re.fullmatch("[0-9a-f]{64}", source["sha256"]), source
