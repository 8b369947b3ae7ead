"""Stand-ins for a decoder that goes wrong. They run inside a worker."""

import os
import signal
import sys
import threading


def crash():
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def hang(fifo):
    os.open(fifo, os.O_WRONLY)
    threading.Event().wait()


def modules():
    return set(sys.modules)
