"""What `linkorgs train` does for each kind of encoder."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from linkorgs_db.encoders.base import Encoder
from linkorgs_db.encoders.given import GivenVectors
from linkorgs_db.encoders.stored import needing_extra
from linkorgs_db.model.files import Model
from linkorgs_db.progress import report
from linkorgs_db.training.heavy_mix import TooFewExamples, assume_mix, calibrate
from linkorgs_db.training.held_out import is_held_out
from linkorgs_db.training.labelled import Groups, Labelled
from linkorgs_db.training.trials import Trained, alias_join


@dataclass(frozen=True)
class Recipes:
    base: Model
    labelled: Labelled
    seed: int = 0

    def ngram(self, epochs: int) -> Trained:
        with needing_extra("train"):
            from linkorgs_db.training.tuning import tune
        return tune(self.base, self.labelled, epochs=epochs, seed=self.seed)

    def transformer(self, steps: int, checkpoint: Path | None) -> Trained:
        with needing_extra("train"):
            from linkorgs_db.training.transformer import Plan, train_transformer
        encoder = train_transformer(self.labelled.aliases, Plan(steps=steps, seed=self.seed), checkpoint)
        unseen = _held_out(self.labelled.bundled_groups()) + _held_out(self.labelled.own_groups())
        return self._calibrated(encoder, unseen)

    def transfer(self, pretrained: str) -> Trained:
        with needing_extra("transfer"):
            from linkorgs_db.encoders.transfer import TransferEncoder
        return self._calibrated(TransferEncoder(pretrained), self._new_to_the_default())

    def vectors(self, given: GivenVectors) -> Trained:
        groups = ([name for name in names if given.knows(name)] for names in self._new_to_the_default())
        try:
            return self._calibrated(given, filter(None, groups))
        except TooFewExamples:
            report(
                "Too few of these names are labelled to calibrate on, so the vectors' weight is assumed. "
                "Load aliases or accept pairs among them, and train again, for confidences you can trust."
            )
            return Trained(assume_mix(self.base, given, given.encode(given.names)), {})

    def _new_to_the_default(self) -> list[list[str]]:
        own = [*self.labelled.own_groups().values(), *self.labelled.accepted_groups().values()]
        return _held_out(self.labelled.bundled_groups()) + own

    def _calibrated(self, encoder: Encoder, groups: Iterable[list[str]]) -> Trained:
        return calibrate(self.base, encoder, alias_join(groups, self.seed))


def _held_out(groups: Groups) -> list[list[str]]:
    return [names for url, names in groups.items() if is_held_out(url)]
