"""Runs linters over all the code in the repository, or over the part under the given paths."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = (ROOT / "harness" / "cli", ROOT / "reports")
NOT_FOUND = 127
ESLINT = ["eslint@9.39.5", "@eslint/js@9.39.5", "globals@17.15.1"]

Command = list[str | Path]


class Code:
    """The files that git tracks or would track."""

    def __init__(self, under: list[Path], build: Path) -> None:
        git: Command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *under]
        names = subprocess.run(git, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.split("\0")
        self.files = [ROOT / name for name in names if (ROOT / name).is_file()]
        self.build = build

    def matching(self, *patterns: str) -> list[Path]:
        return [file for file in self.files if any(map(file.match, patterns))]

    def scratch(self, project: Path) -> Path:
        return self.build / "lint" / "-".join(project.relative_to(ROOT).parts)


def actionlint(code: Code) -> Iterator[Command]:
    if workflows := code.matching("github*.yml", ".github/workflows/*.yml"):
        yield ["actionlint", *workflows]


def clang_format(code: Code) -> Iterator[Command]:
    if files := code.matching("*.c", "*.cpp", "*.h", "*.hpp"):
        yield ["clang-format", "--dry-run", "--Werror", *files]


def clang_tidy(code: Code) -> Iterator[Command]:
    # Earlier versions search the system's headers too, which takes twice as long as all the rest.
    tidy: Command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    unchecked = set(code.matching("*.c", "*.cpp"))
    for build in _cmake_builds(code):
        for entry in json.loads((build / "compile_commands.json").read_text()):
            unit = Path(entry["file"])
            # A unity file only includes sources. Variants of an adapter share theirs, which are checked once.
            included = {Path(line.split('"')[1]) for line in unit.read_text().splitlines() if '#include "/' in line}
            if sources := unchecked & {unit, *(path.resolve() for path in included)}:
                unchecked -= sources
                yield [*tidy, "-p", build, unit]
    for source in sorted(unchecked):
        standard = "-std=c++20" if source.suffix == ".cpp" else "-std=gnu11"
        yield [*tidy, source, "--", standard, f"-I{ROOT / 'harness'}", f"-I{code.build / 'tables'}"]


def _cmake_builds(code: Code) -> Iterator[Path]:
    """The main build, then each stand-alone project, configured as clcompat would for the system's headers."""
    if (code.build / "compile_commands.json").exists():
        yield code.build
    for file in code.matching("CMakeLists.txt"):
        if file.parent != ROOT and "\nproject(" in file.read_text():
            build = code.scratch(file.parent)
            options = [f"-DCLCOMPAT_HARNESS={ROOT / 'harness'}", "-DWRAPPER_INCLUDE=/usr/include"]
            options += ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "--no-warn-unused-cli", "--log-level=ERROR"]
            subprocess.run(["cmake", "-S", file.parent, "-B", build, *options], stdout=subprocess.DEVNULL, check=True)
            yield build


def eslint(code: Code) -> Iterator[Command]:
    # The page's scripts share one scope, so they are checked as one.
    if scripts := code.matching("*.js"):
        (folder := code.build / "lint" / "eslint").mkdir(parents=True, exist_ok=True)
        (folder / "page.js").write_text("".join(script.read_text() for script in scripts))
        shutil.copy(ROOT / "ci" / "eslint.config.cjs", folder)
        yield ["npm", "install", "--silent", "--no-audit", "--no-fund", "--prefix", folder, *ESLINT]
        yield ["env", f"--chdir={folder}", "node_modules/.bin/eslint", "page.js"]


def java(code: Code) -> Iterator[Command]:
    for pom in code.matching("pom.xml"):
        yield ["mvn", "--batch-mode", "--quiet", "--file", pom, f"-Dbuild.folder={code.scratch(pom.parent)}", "compile"]
    if files := code.matching("*.java"):
        yield ["checkstyle", "-c", ROOT / "ci" / "checkstyle.xml", *files]


def mypy(code: Code) -> Iterator[Command]:
    # Scripts in different folders may share a name, so each folder is checked apart.
    groups: dict[Path, list[Path]] = {}
    for file in code.matching("*.py"):
        if not file.is_relative_to(ROOT / "tests"):
            in_package = any(map(file.is_relative_to, PACKAGES))
            groups.setdefault(PACKAGES[0] if in_package else file.parent, []).append(file)
    for files in groups.values():
        yield [sys.executable, "-m", "mypy", "--cache-dir", code.build / "lint" / "mypy", *files]


def ruff(code: Code) -> Iterator[Command]:
    if files := code.matching("*.py"):
        yield [sys.executable, "-m", "ruff", "check", "--no-cache", *files]
        yield [sys.executable, "-m", "ruff", "format", "--no-cache", "--check", *files]


def rust(code: Code) -> Iterator[Command]:
    # With one folder, the crates and the adapters' test compile each dependency once.
    shared: Command = ["--target-dir", code.build / "cache" / "cargo"]
    for manifest in code.matching("Cargo.toml"):
        yield ["cargo", "fmt", "--check", "--manifest-path", manifest]
        yield ["cargo", "clippy", "-q", "--all-targets", "--manifest-path", manifest, *shared, "--", "-Dwarnings"]


def shellcheck(code: Code) -> Iterator[Command]:
    def is_script(file: Path) -> bool:
        first_line = b"" if file.suffix else file.read_bytes().partition(b"\n")[0]
        return file.suffix == ".sh" or (first_line.startswith(b"#!") and first_line.endswith(b"sh"))

    if scripts := list(filter(is_script, code.files)):
        yield ["shellcheck", "--external-sources", *scripts]


LINTERS: dict[str, Callable[[Code], Iterator[Command]]] = {
    linter.__name__.replace("_", "-"): linter
    for linter in (actionlint, clang_format, clang_tidy, eslint, java, mypy, ruff, rust, shellcheck)
}


def run(command: Command) -> int:
    if not shutil.which(command[0]):
        print(f"{command[0]} is not installed")
        return NOT_FOUND
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        print(done.stdout, flush=True)
    return int(done.returncode != 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linter", choices=LINTERS)
    parser.add_argument("paths", nargs="*", type=lambda text: Path(text).absolute())
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the configured build folder")
    args = parser.parse_args()
    commands = LINTERS[args.linter](Code(args.paths, args.build.absolute()))
    # The others share a cache between their commands.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0)) if args.linter == "clang-tidy" else 1) as pool:
        return max(pool.map(run, commands), default=0)


if __name__ == "__main__":
    sys.exit(main())
