"""Each folder of src uses only those above it, and no two files need each other."""

import subprocess
from graphlib import TopologicalSorter

from places import BUILD, ROOT

LAYERS = ("base", "kernel", "mod", "prime", "rsa", "dh")
OBJECTS = BUILD / "src" / "CMakeFiles" / "modlane_objects.dir"


def needs():
    """For each source file, those whose symbols it uses."""
    owners, used = {}, {}
    for path in OBJECTS.rglob("*.o"):
        source = path.relative_to(OBJECTS).with_suffix("")
        if (ROOT / "src" / source).exists():
            symbols = [
                line.split()[:2] for line in subprocess.check_output(["nm", "-gP", path], text=True).splitlines()
            ]
            owners |= {name: source for name, kind in symbols if kind != "U"}
            used[source] = [name for name, kind in symbols if kind == "U"]
    return {source: {owners[name] for name in names if name in owners} for source, names in used.items()}


def test_the_files_form_layers():
    graph = needs()
    assert {source.parts[0] for source in TopologicalSorter(graph).static_order()} == {*LAYERS}
    for source, needed in graph.items():
        assert all(LAYERS.index(other.parts[0]) <= LAYERS.index(source.parts[0]) for other in needed), source
