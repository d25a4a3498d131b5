"""What `linkorgs train` does for each kind of encoder."""

from dataclasses import dataclass
from pathlib import Path

from linkorgs_db.model.encoders.given import GivenVectors
from linkorgs_db.model.encoders.stored import needing_extra
from linkorgs_db.model.files import Model
from linkorgs_db.progress import report
from linkorgs_db.training.adapting.heavy_mix import TooFewExamples, assume_mix, calibrate, calibration_task
from linkorgs_db.training.adapting.labelled import Groups, Labelled, corpus_aliases
from linkorgs_db.training.adapting.trials import Trained
from linkorgs_db.training.held_out import is_held_out
from linkorgs_db.training.tasks import JoinTask


@dataclass(frozen=True)
class Recipes:
    base: Model
    labelled: Labelled
    seed: int = 0

    def ngram(self, epochs: int | None) -> Trained:
        with needing_extra("train"):
            from linkorgs_db.training.adapting.tuning import EPOCHS, tune
        return tune(self.base, self.labelled, epochs=epochs or EPOCHS, seed=self.seed)

    def new_ngram(self, corpus: Path, tasks: Path | None, epochs: int | None) -> Trained:
        with needing_extra("rebuild"):
            from linkorgs_db.training.build import build_model, cache_folder
            from linkorgs_db.training.static.encoder import EPOCHS

            model = build_model(corpus, tasks, cache_folder(), epochs=epochs or EPOCHS, seed=self.seed)
        return Trained(model, {})

    def transformer(self, steps: int | None, checkpoint: Path | None, corpus: Path | None) -> Trained:
        with needing_extra("train"):
            from linkorgs_db.training.transformer.fitting import Plan, train_transformer
        task = self.held_out_task()
        aliases = corpus_aliases(corpus) if corpus else self.labelled.aliases
        encoder = train_transformer(aliases, Plan(steps=steps or Plan.steps, seed=self.seed), checkpoint)
        return calibrate(self.base, encoder, task)

    def transfer(self, pretrained: str) -> Trained:
        with needing_extra("transfer"):
            from linkorgs_db.model.encoders.transfer import TransferEncoder
        task = calibration_task(self._new_to_the_default(), self.seed)
        return calibrate(self.base, TransferEncoder(pretrained), task)

    def vectors(self, given: GivenVectors) -> Trained:
        groups = ([name for name in names if given.knows(name)] for names in self._new_to_the_default())
        try:
            return calibrate(self.base, given, calibration_task(filter(None, groups), self.seed))
        except TooFewExamples:
            report(
                "Too few of these names are labelled to calibrate on, so the vectors' weight is assumed. "
                "Load aliases or accept pairs among them, and train again, for confidences you can trust."
            )
            return Trained(assume_mix(self.base, given, given.encode(given.names)), {})

    def held_out_task(self) -> JoinTask:
        unseen = _held_out(self.labelled.bundled_groups()) + _held_out(self.labelled.own_groups())
        return calibration_task(unseen, self.seed)

    def _new_to_the_default(self) -> list[list[str]]:
        own = [*self.labelled.own_groups().values(), *self.labelled.accepted_groups().values()]
        return _held_out(self.labelled.bundled_groups()) + own


def _held_out(groups: Groups) -> list[list[str]]:
    return [names for url, names in groups.items() if is_held_out(url)]
