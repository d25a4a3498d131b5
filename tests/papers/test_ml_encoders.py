"""`ml` uses whichever encoder is active, with that encoder's own cut-off."""

import pyarrow as pa
from support.encoders import knowing_vectors, unlike_names
from support.models import small_model

from linkorgs_db.matcher.matcher import Matcher
from linkorgs_db.options import JoinOptions
from linkorgs_db.training.adapting.heavy_mix import assume_mix
from linkorgs_db.training.adapting.trials import empty_directory


def test_a_heavy_encoder_links_names_with_nothing_in_common():
    pairs = unlike_names(40)
    encoder = knowing_vectors(pairs)
    model = assume_mix(small_model(), encoder, encoder.encode([name for pair in pairs for name in pair]))
    left, right = (pa.table({"name": names}) for names in zip(*pairs, strict=True))
    links = Matcher(model, empty_directory).join(left, right[5:], JoinOptions(algorithm="ml")).to_pylist()
    assert {(link["left_name"], link["right_name"]) for link in links} == set(pairs[5:])
    assert all(link["probability"] > 0.5 for link in links)
