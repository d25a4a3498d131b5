"""The confusion counts and the scores made of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def precision(self) -> float | None:
        """None without links, rather than a 0 or 1 that would read as a measurement."""
        return self.tp / (self.tp + self.fp) if self.tp + self.fp else None

    @property
    def recall(self) -> float | None:
        return self.tp / (self.tp + self.fn) if self.tp + self.fn else None

    def f_score(self, beta: float) -> float | None:
        """Recall counts `beta` times as much as precision. The papers report F2."""
        found = (1 + beta**2) * self.tp
        total = found + beta**2 * self.fn + self.fp
        return found / total if total else None

    def as_row(self) -> dict[str, int | float | None]:
        scores = {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f_score(1),
            "f2": self.f_score(2),
        }
        rounded = {name: None if score is None else round(score, 4) for name, score in scores.items()}
        return {"tp": self.tp, "fp": self.fp, "fn": self.fn, "tn": self.tn, **rounded}
