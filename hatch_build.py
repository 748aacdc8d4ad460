"""Makes an editable install that editors and type checkers can follow.

``store/``, ``cli/`` and ``schemas/`` are imported as parts of ``unipoly_store``. An import hook could say so, but
static tools run no hooks. So an editable install puts a folder of links, laid out as the wheel is, on the path.
"""

import os
import tomllib
from pathlib import Path


def link_packages(root: Path) -> None:
    """Link each source folder under its import name. One that others go inside is linked entry by entry."""
    wheel = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]
    links = root / wheel["dev-mode-dirs"][0]
    for link in [path for path in links.rglob("*") if path.is_symlink() and not path.exists()]:
        link.unlink()
    for folder in wheel["only-include"]:
        package = links / wheel["sources"].get(folder, folder)
        is_shared = any(package in (links / other).parents for other in wheel["sources"].values())
        entries = [entry for entry in (root / folder).iterdir() if entry.name != "__pycache__"]
        targets = {package / entry.name: entry for entry in entries} if is_shared else {package: root / folder}
        for link, target in targets.items():
            if not link.exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(os.path.relpath(target, link.parent), target.is_dir())


def get_build_hook() -> type:
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface

    class LinkPackages(BuildHookInterface):
        def initialize(self, version: str, build_data: dict[str, object]) -> None:
            if version == "editable":
                link_packages(Path(self.root))

    return LinkPackages


if __name__ == "__main__":
    link_packages(Path(__file__).parent)
