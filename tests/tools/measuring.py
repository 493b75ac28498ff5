"""Writes a shape's inputs, and measures a command on them."""

import os
import resource
import subprocess
from pathlib import Path

from shapes import SHAPES

MOST_BYTES = 4 << 30


def write(folder, name, size):
    """Returns the paths, and the link options."""
    paths, options = [], []
    for text in SHAPES[name](size):
        if text.startswith("--"):
            options.append(text)
        else:
            paths.append(Path(folder, f"{name}-{len(paths)}.spvasm"))
            paths[-1].write_text(text)
    return paths, options


def measure(command, most_seconds):
    """The exit status, CPU seconds and peak megabytes."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (most_seconds, most_seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))

    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=cap)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024
