"""Run every benchmark, or those named: `python -m benchmarks [NAME]...`."""

import subprocess
import sys

NAMES = ("one_fit", "accuracy", "files", "many", "correlation", "checks", "reading", "web")

for name in sys.argv[1:] or NAMES:  # A process each, so that none inherits another's threads.
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
