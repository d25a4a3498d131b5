"""string_grouper: cosine of TF-IDF on 3-grams. It gets every core, though its default leaves one idle."""

import pandas as pd
from peer import LEFT, RIGHT, THREADS, read_names, write_links
from string_grouper import match_strings

left, right = (pd.Series(read_names(path)) for path in (LEFT, RIGHT))
matches = match_strings(
    left, right, min_similarity=0.2, max_n_matches=1, number_of_processes=THREADS, ignore_index=True
)
write_links(zip(matches["left_side"], matches["right_side"], strict=True))
