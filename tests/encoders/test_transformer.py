"""The papers' transformer: its target, its batches, its loss and its training."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from support.encoders import alias_table, invented_word

from linkorgs_db.errors import LinkOrgsError
from linkorgs_db.model.encoders.stored import heavy_encoder, with_encoder
from linkorgs_db.model.files import Model
from linkorgs_db.papers.adversarial import balanced_batch, kl_divergence
from linkorgs_db.papers.alias_pairs import AliasPairs
from linkorgs_db.papers.distance_to_probability import DistanceToProbability, normalized_distance
from linkorgs_db.papers.transformer import Shape
from linkorgs_db.training.transformer import fitting as transformer
from linkorgs_db.training.transformer.fitting import Plan, train_transformer, validate
from linkorgs_db.training.transformer.split import split_by_organization

PLAN = Plan(
    steps=6,
    matches_per_batch=32,
    learning_rate=3e-3,
    checkpoint_every=2,
    shape=Shape(dimensions=32, heads=2, word_layers=1, character_rows=127, context_rows=1021),
)


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def aliases():
    """Names that agree in one word, amid words that must be ignored."""
    rng = random.Random(0)
    fillers = ["International Holdings", "Manufacturing Corporation", "Partners Worldwide", "Services Group"]
    words = [invented_word(rng) for _ in range(600)]
    return alias_table([tuple(f"{word} {filler}" for filler in rng.sample(fillers, 2)) for word in words])


@pytest.fixture(scope="module")
def trained(aliases):
    return train_transformer(aliases, PLAN)


def test_the_target_is_equation_5():
    pairs = AliasPairs.from_counts(
        [("a", "u", 3), ("a", "v", 1), ("b", "u", 1), ("b", "v", 1), ("c", "w", 9)]
    )
    target = pairs.same_organization(np.arange(3))
    assert target[0, 1] == target[1, 0] == 3 / 4 * 1 / 2 + 1 / 4 * 1 / 2
    assert target[0, 2] == 0


def test_distance_becomes_probability():
    distance = normalized_distance(torch.ones(1, 4), torch.zeros(1, 4))
    to_probability = DistanceToProbability()
    log_odds = (to_probability.intercept + to_probability.slope).item()
    assert distance.item() == 1
    assert to_probability(distance).item() == pytest.approx(1 / (1 + math.exp(-log_odds)))
    assert to_probability(distance / 2) > to_probability(distance)


def test_the_loss_is_kl_of_the_target_from_the_model():
    loss = kl_divergence(torch.tensor([0.0, 0.25, 0.25]), torch.logit(torch.tensor([0.5, 0.25, 0.5])))
    assert loss.tolist() == pytest.approx(
        [math.log(2), 0, 0.25 * math.log(0.5) + 0.75 * math.log(1.5)], abs=1e-6
    )


def test_a_batch_is_balanced_and_half_adversarial():
    similarity, target = (
        torch.rand(16, 16, generator=torch.Generator().manual_seed(0)),
        torch.eye(8).repeat(2, 2),
    )
    first, second = balanced_batch(similarity, target, np.random.default_rng(0))
    assert target[first, second].tolist() == [1] * 8 + [0] * 8
    chosen = similarity[first, second].tolist()
    assert chosen[4:8] == sorted(similarity.diagonal(8).tolist())[:4]
    assert chosen[8:12] == (similarity * (1 - target))[:4].amax(dim=1).tolist()


def test_validation_shares_no_alias_with_training():
    table = alias_table([(f"firm {number}", f"firm {number} inc", "the firm") for number in range(100)])
    training, held_out = split_by_organization(table)
    assert training.organizations + held_out.organizations == 100
    assert held_out.organizations > 0
    assert not set(training.aliases) & set(held_out.aliases)


def test_training_helps_on_unseen_organizations(aliases, trained):
    held_out = split_by_organization(aliases)[1]
    longer = train_transformer(aliases, replace(PLAN, steps=80, checkpoint_every=80))
    before, after = (validate(encoder.network, held_out, PLAN) for encoder in (trained, longer))
    assert after.loss < before.loss / 2
    assert after.top_one > max(before.top_one, 0.7)


def test_weights_depend_on_the_seed_and_not_on_row_order(aliases, trained):
    assert train_transformer(aliases[::-1], PLAN).identity == trained.identity
    assert train_transformer(aliases, replace(PLAN, seed=1)).identity != trained.identity


def test_an_interrupted_run_resumes_to_the_same_weights(aliases, trained, tmp_path, monkeypatch, capfd):
    def interrupt_after_step_4(message):
        if message.startswith("Step 4"):
            raise KeyboardInterrupt

    checkpoint = tmp_path / "run.safetensors"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(transformer, "report", interrupt_after_step_4)
        train_transformer(aliases, PLAN, checkpoint)
    assert train_transformer(aliases, PLAN, checkpoint).identity == trained.identity
    assert capfd.readouterr().err.startswith("Step 4 of 6")
    with pytest.raises(LinkOrgsError, match="other data or settings"):
        train_transformer(aliases[10:], PLAN, checkpoint)


def test_another_file_is_not_taken_for_a_checkpoint(aliases, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("keep me")
    with pytest.raises(LinkOrgsError, match="not a checkpoint"):
        train_transformer(aliases, PLAN, notes)
    assert notes.read_text() == "keep me"


@pytest.mark.parametrize("rows", [0, 2])
def test_too_few_aliases_are_refused(aliases, rows):
    with pytest.raises(LinkOrgsError, match="too few"):
        train_transformer(aliases[:rows], PLAN)


def test_any_text_has_a_unit_vector_of_its_own(trained):
    names = ["", "...", "Acme", "中国石油天然气集团有限公司" * 9, "a " * 999, "🙂", "ACME."]
    vectors = trained.encode(names)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[2] == pytest.approx(vectors[6], abs=1e-5)
    assert np.concatenate([trained.encode([name]) for name in names]) == pytest.approx(vectors, abs=1e-5)
    assert trained.encode([]).shape == (0, 32)


def test_a_model_folder_restores_it(trained, tmp_path):
    with_encoder(Model.empty(), trained).write(tmp_path)
    restored = heavy_encoder(Model.read(tmp_path))
    assert restored.identity == trained.identity
    assert np.array_equal(restored.encode(["Acme Works"]), trained.encode(["Acme Works"]))
