"""`make bench`: every timing, each in a process of its own."""

import subprocess
import sys

TIMINGS = ("screens", "commands", "answers", "sessions", "importing", "crowd", "records", "kiosk")


def main() -> None:
    for name in TIMINGS:
        print(f"\n## benchmarks.{name}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)


if __name__ == "__main__":
    main()
