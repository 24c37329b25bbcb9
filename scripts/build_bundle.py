"""Build the .mcpb bundle for Claude Desktop: a zip of the manifest and the source, which the app installs with uv."""

import argparse
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUNDLE_FILES = ROOT / "packaging" / "mcpb"
SOURCES = ("pyproject.toml", "README.md", "LICENSE", "src", "editor_bridge")


def files_at(path: Path) -> Iterator[Path]:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if not file.is_dir() and "__pycache__" not in file.parts:
            yield file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder to write to (default: dist)")
    folder = parser.parse_args().output
    manifest = json.loads((BUNDLE_FILES / "manifest.json").read_bytes())
    bundle = folder / f"{manifest['name']}-{manifest['version']}.mcpb"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in files_at(BUNDLE_FILES):
            archive.write(file, file.relative_to(BUNDLE_FILES))
        for source in SOURCES:
            for file in files_at(ROOT / source):
                archive.write(file, file.relative_to(ROOT))
    print(bundle)


if __name__ == "__main__":
    main()
