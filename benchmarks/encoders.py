"""A heavy encoder's F1 on every table task in a folder, alone and mixed into the default.

    python benchmarks/encoders.py TASKS transformer --corpus CORPUS [--checkpoint FILE]
    python benchmarks/encoders.py TASKS transfer [--pretrained MODEL]

`cosine` is scored as the peers are: each left name's nearest right name, at the task's best threshold.
`default` and `mixed` are at default settings. The encoder is calibrated as `linkorgs train` does it, on
held-out aliases of the bundled directory, and on no task. The bundled model's own mix has seen the tasks,
so published figures use --models.
"""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.model.encoders.base import Encoder
from linkorgs_db.model.files import Model
from linkorgs_db.training.adapting.heavy_mix import calibrate
from linkorgs_db.training.adapting.labelled import Labelled, corpus_aliases
from linkorgs_db.training.adapting.recipes import Recipes
from linkorgs_db.training.adapting.trials import join_counts
from linkorgs_db.training.tasks import JoinTask, read_tasks


def best_cosine_f1(vectors: dict[str, np.ndarray], task: JoinTask) -> float:
    left, right = (np.array([vectors[name] for name in side]) for side in (task.left, task.right))
    cosines = left @ right.T
    nearest = zip(task.left, cosines.argmax(axis=1), strict=True)
    hits = np.array([(name, task.right[row]) in task.truth for name, row in nearest])
    found = np.cumsum(hits[np.argsort(-cosines.max(axis=1), kind="stable")])
    return float((2 * found / (np.arange(1, len(hits) + 1) + len(task.truth))).max())


def measure(encoder: Encoder, tasks: Iterable[JoinTask], models: Path | None) -> None:
    calibration = Recipes(Model.bundled(), Labelled.bundled()).held_out_task()
    vectors: dict[str, np.ndarray] = {}
    print(f"{'task':20} cosine default  mixed")
    for task in tasks:
        base = Model.read(models / task.name) if models else Model.bundled()
        names = task.left + task.right
        vectors.update(zip(names, encoder.encode(names), strict=True))
        before, after = (
            join_counts(Matcher(model, known_vectors=lambda _: vectors), task).f_score(1)
            for model in (base, calibrate(base, encoder, calibration).model)
        )
        print(f"{task.name:20} {best_cosine_f1(vectors, task):6.3f} {before:7.3f} {after:6.3f}", flush=True)


def main() -> None:
    parser = ArgumentParser(description="A heavy encoder's F1, alone and mixed into the default.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("encoder", choices=["transformer", "transfer"])
    parser.add_argument("--corpus", type=Path, help="transformer: the corpus folder to train on")
    parser.add_argument("--checkpoint", type=Path, metavar="FILE")
    parser.add_argument("--pretrained", default="sentence-transformers/LaBSE")
    parser.add_argument("--models", type=Path, metavar="FOLDER", help="a model per task, fitted without it")
    parser.add_argument("--tasks", metavar="A,B", help="only these")
    args = parser.parse_args()
    encoder: Encoder
    if args.encoder == "transfer":
        from linkorgs_db.model.encoders.transfer import TransferEncoder

        encoder = TransferEncoder(args.pretrained)
    elif args.corpus:
        from linkorgs_db.training.transformer.fitting import Plan, train_transformer

        encoder = train_transformer(corpus_aliases(args.corpus), Plan(), args.checkpoint)
    else:
        parser.error("the transformer needs --corpus")
    tasks = [task for task in read_tasks(args.folder) if isinstance(task, JoinTask)]
    chosen = [task for task in tasks if not args.tasks or task.name in args.tasks.split(",")]
    measure(encoder, chosen, args.models)


if __name__ == "__main__":
    main()
