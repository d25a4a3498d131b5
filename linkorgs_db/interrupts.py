"""Makes Ctrl-C and `kill` stop work that runs outside Python too, and leave no partial files."""

import os
import shutil
import signal
import socket
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol
from weakref import WeakSet

SECONDS_TO_CLEAN_UP = 1.2
# Windows has no SIGHUP.
_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Stopped(KeyboardInterrupt):
    def __init__(self, signal_number: int) -> None:
        self.exit_status = 128 + signal_number


class Interruptible(Protocol):
    def interrupt(self) -> object: ...


_workers: WeakSet[Interruptible] = WeakSet()
_scratch_folders: set[str] = set()


def stop_on_interrupt(worker: Interruptible) -> None:
    _workers.add(worker)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A temporary folder that goes even if the process has to be ended by force."""
    with tempfile.TemporaryDirectory(dir=parent, prefix=".linkorgs-", ignore_cleanup_errors=True) as folder:
        _scratch_folders.add(folder)
        yield Path(folder)


@contextmanager
def prompt_interrupts() -> Iterator[None]:
    """On a signal to stop, interrupt every worker, and end the process if the block still does not finish.

    Whatever error an interrupted library raises comes out as Stopped.
    """
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # A second one would break off the cleaning up.
            raise Stopped(number)

    signals, wakeup = socket.socketpair()
    wakeup.setblocking(False)
    finished = threading.Event()
    previous = signal.set_wakeup_fd(wakeup.fileno())
    # What `nohup` has the process ignore stays ignored.
    heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, stop) for number in heeded}
    threading.Thread(target=_watch, args=(signals, finished), daemon=True).start()
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if received or isinstance(error, KeyboardInterrupt):
            raise Stopped(received[0] if received else signal.SIGINT) from error
        raise
    finally:
        finished.set()
        for number, handler in handlers.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(previous)
        wakeup.close()


def _watch(signals: socket.socket, finished: threading.Event) -> None:
    with signals:
        numbers = (byte[0] for byte in iter(lambda: signals.recv(1), b""))
        if (number := next((number for number in numbers if number in _STOP_SIGNALS), None)) is None:
            return
        threading.Thread(target=_interrupt_workers, daemon=True).start()
        if finished.wait(SECONDS_TO_CLEAN_UP):
            return
    for folder in list(_scratch_folders):
        shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # The terminal may be gone.
        os.write(2, b"linkorgs: interrupted\n")
    os._exit(Stopped(number).exit_status)  # Safe, because every write is a transaction or a rename.


def _interrupt_workers() -> None:
    for worker in list(_workers):
        with suppress(Exception):  # It may have closed meanwhile.
            worker.interrupt()
