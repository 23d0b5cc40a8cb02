"""Run every benchmark, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

for script in sorted(Path(__file__).parent.glob("bench_*.py")):
    print(f"\n## {script.stem}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{script.stem}"], check=True)
