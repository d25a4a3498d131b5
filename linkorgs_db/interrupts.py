"""Makes Ctrl-C stop work that runs outside Python, where KeyboardInterrupt cannot reach."""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol
from weakref import WeakSet

INTERRUPTED = 128 + signal.SIGINT
SECONDS_TO_CLEAN_UP = 1.2


class Interruptible(Protocol):
    def interrupt(self) -> object: ...


_workers: WeakSet[Interruptible] = WeakSet()


def stop_on_interrupt(worker: Interruptible) -> None:
    _workers.add(worker)


@contextmanager
def prompt_interrupts() -> Iterator[None]:
    """On Ctrl-C, interrupt every worker, and end the process if the block still does not finish.

    Whatever error an interrupted library raises comes out as KeyboardInterrupt.
    """
    signals, wakeup = socket.socketpair()
    wakeup.setblocking(False)
    interrupted, finished = threading.Event(), threading.Event()
    previous = signal.set_wakeup_fd(wakeup.fileno())
    threading.Thread(target=_watch, args=(signals, interrupted, finished), daemon=True).start()
    try:
        yield
    except Exception as error:
        if interrupted.is_set():
            raise KeyboardInterrupt from error
        raise
    finally:
        finished.set()
        signal.set_wakeup_fd(previous)
        wakeup.close()


def _watch(signals: socket.socket, interrupted: threading.Event, finished: threading.Event) -> None:
    with signals:
        if bytes([signal.SIGINT]) not in iter(lambda: signals.recv(1), b""):
            return
    interrupted.set()
    threading.Thread(target=_interrupt_workers, daemon=True).start()
    if not finished.wait(SECONDS_TO_CLEAN_UP):
        os.write(2, b"linkorgs: interrupted\n")
        os._exit(INTERRUPTED)  # Safe, because every write is a transaction or a rename.


def _interrupt_workers() -> None:
    for worker in list(_workers):
        with suppress(Exception):  # It may have closed meanwhile.
            worker.interrupt()
