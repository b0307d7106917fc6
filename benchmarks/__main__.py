"""Run every benchmark, or those named, and write their tables into docs/benchmarks.md.

python -m benchmarks [NAME]...
"""

import compileall
import os
import platform
import re
import signal
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import bivar

FOLDER = Path(__file__).parent
PAGE = FOLDER.parent / "docs" / "benchmarks.md"
END = "<!-- end of the tables -->"
FIRST = ["targets", "sweep", "accuracy", "one_fit", "files", "reading"]
MOST_SECONDS = 400  # Of any one part.
ONLY_BY_NAME = {"checks", "warm_up"}
LIBRARIES = "numpy numba scipy pandas polars statsmodels numbagg duckdb xarray xskillscore"

# Most laptops have AVX2 and not AVX-512. Polars, DuckDB and R have no such switch.
AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+bmi,+bmi2,+f16c,+lzcnt,+popcnt,+sse4.2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
}
IS_X86 = platform.machine().lower() in ("x86_64", "amd64")


def find_parts() -> list[str]:
    """List the modules that have a `main`."""
    names = {
        file.stem for file in FOLDER.glob("[a-z]*.py") if "def main(" in file.read_text("utf-8")
    }
    return [*FIRST, *sorted(names - {*FIRST, *ONLY_BY_NAME})]


def run_part(name: str) -> tuple[str, bool]:
    """Run a part in a process of its own. Return what it printed, and whether it finished."""
    environment = os.environ | (AVX2 if IS_X86 else {}) | {"PYTHONUTF8": "1"}
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        part = subprocess.Popen(
            command, stdout=output, env=environment, cwd=FOLDER.parent, start_new_session=True
        )
        try:
            finished = part.wait(MOST_SECONDS) == 0
        except subprocess.TimeoutExpired:
            finished = False
        finally:
            if part.poll() is None:
                os.killpg(part.pid, signal.SIGKILL)  # With any server or browser that it started.
        output.seek(0)
        return output.read(), finished


def describe_machine() -> str:
    """Say what the tables were measured on."""
    processor, cpuinfo = platform.processor(), Path("/proc/cpuinfo")
    if cpuinfo.exists() and (found := re.search("model name.*: (.*)", cpuinfo.read_text())):
        processor = found[1]
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES.split())
    limit = ", limited to AVX2" if IS_X86 else ""
    return (
        f"\nMeasured on {os.cpu_count()} cores of {processor}{limit}, with Python "
        f"{platform.python_version()}, {libraries}.\n"
    )


def publish(name: str, text: str) -> None:
    """Put a part's text between its markers, adding them if they are new."""
    page, start, stop = PAGE.read_text("utf-8"), f"<!-- {name} -->", f"<!-- end of {name} -->"
    if start not in page:
        page = page.replace(END, f"{start}{stop}\n\n{END}")
    before, rest = page.split(start)
    PAGE.write_text(f"{before}{start}\n{text}\n{stop}{rest.split(stop)[1]}", "utf-8")


def run_all(names: list[str]) -> None:
    """Compile the kernels, then run each part. One that fails leaves its tables as they were."""
    compileall.compile_dir(Path(bivar.__file__).parent, quiet=1)  # As pip does, for the rivals too.
    if not run_part("warm_up")[1]:
        sys.exit("The kernels did not compile.")
    publish("machine", describe_machine())
    failed = []
    for name in names:
        start = time.monotonic()
        text, finished = run_part(name)
        print(f"{text}\n({name}: {time.monotonic() - start:.0f} s)", flush=True)
        if finished:
            publish(name, text)
        else:
            failed.append(name)
    if failed:
        sys.exit(f"These failed or ran out of time, and are not published: {', '.join(failed)}.")


if __name__ == "__main__":
    run_all(sys.argv[1:] or find_parts())
