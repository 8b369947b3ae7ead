"""The window on 5,000 and 50,000 photos: stalls, first thumbnails, memory and time.

    python -m benchmarks.window.scale [--sizes 5000 50000]

The archive's files, thumbnails and features are generated (see archive.py). Scanning, reading,
the library, style inference, suggesting and the window are real, and so are the decoding and the
encoding of the new photos that are tagged during the scrolling. Each run is a process of its own.
It uses the display if there is one, and else draws offscreen. Memory is read from Linux's /proc.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NEW_PHOTOS = 120
ROWS = {
    "tags": "Suggestions a photo",
    "first_s": "First opening, until all is suggested (s)",
    "first_cpu_s": "its CPU time in the window's process (s)",
    "again_s": "Opening again, until all is suggested (s)",
    "again_cpu_s": "its CPU time in the window's process (s)",
    "opened_s": "Opening the folder again, to a screen of thumbnails (s)",
    "thumbnails_s": "Start of the process to a screen of thumbnails (s)",
    "tags_s": "Start of the process to that screen's tags (s)",
    "accept_s": "Accepting the suggestions of 5,000 photos (s)",
    "undo_s": "Undoing that (s)",
    "frames": "Frames scrolled during tagging",
    "stall_50_ms": "Time from one frame to the next, with a 16 ms timer: median (ms)",
    "stall_99_ms": "99th percentile (ms)",
    "stall_max_ms": "longest (ms)",
    "work_99_ms": "CPU time of the window's thread in a frame, 99th percentile (ms)",
    "overtakers": "Photos out of sight encoded before those in sight",
    "close_s": "Closing in mid-run (s)",
    "memory_mb": "Peak memory, with the decoder processes (MB)",
    "load": "Load average of the machine",
}


def peak_memory():
    """The sum of each process's own peak, which is at least the peak of their sum."""
    tasks = Path("/proc/self/task")
    children = [pid for file in tasks.glob("*/children") for pid in file.read_text().split()]
    lines = (Path(f"/proc/{pid}/status").read_text().splitlines() for pid in ["self", *children])
    peaks = (line.split()[1] for each in lines for line in each if line.startswith("VmHWM"))
    return sum(map(int, peaks)) / 1024


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure(run, scratch, started):
    """One run, in this process. Its imports count towards the time of the first thumbnails."""
    from benchmarks.window import runs
    from benchmarks.window.driver import folders_in, open_window

    with open_window(folders_in(scratch / "home")) as window:
        figures = getattr(runs, run)(window, scratch, started)
        figures |= {"memory_mb": peak_memory(), "load": os.getloadavg()[0]}
        if run == "scroll":
            figures["close_s"] = timed(window.close)
    print(json.dumps(figures))


def measure_size(size):
    from benchmarks.window.archive import write_archive, write_new_photos
    from benchmarks.window.driver import folders_in

    figures = {}
    with tempfile.TemporaryDirectory() as name:
        write_archive(Path(name) / "archive", size, folders_in(Path(name) / "home"))
        write_new_photos(Path(name) / "new", NEW_PHOTOS)
        for run in ("first", "again", "scroll"):
            command = [sys.executable, "-m", __spec__.name, "--run", run, name, str(time.time())]
            output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
            print(f"{size} photos, {run}: {output.strip()}", file=sys.stderr)
            for key, value in json.loads(output).items():
                figures[key] = max(value, figures.get(key, value))
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[5000, 50000])
    parser.add_argument("--run", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.run:
        run, scratch, started = arguments.run
        measure(run, Path(scratch), float(started))
        return
    # As an install does, where Python is told to keep no bytecode.
    compileall.compile_dir(Path(__file__).parents[2] / "phototagger", quiet=1)
    columns = [measure_size(size) for size in arguments.sizes]
    print("| |", " | ".join(f"{size:,} photos" for size in arguments.sizes), "| Ratio |")
    print("|---" * (len(columns) + 2) + "|")
    for key, title in ROWS.items():
        values = [column[key] for column in columns]
        ratio = f"{values[-1] / values[0]:.1f}" if key.startswith(("first", "again")) else ""
        print(f"| {title} |", " | ".join(f"{round(v, 2):g}" for v in values), f"| {ratio} |")


if __name__ == "__main__":
    main()
