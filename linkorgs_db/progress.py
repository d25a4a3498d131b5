"""Progress bars and summaries, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(label: str, total: int | None = None, unit: str = "rows") -> Iterator[Callable[[int], object]]:
    """Yield a function that advances a bar. The bar shows only on a terminal, and only for long work."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit=f" {unit}", unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update


def report(message: str) -> None:
    print(message, file=sys.stderr)
