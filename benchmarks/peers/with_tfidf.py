"""TF-IDF on word-bounded 3-grams of names without accents or legal forms, searched by sparse_dot_topn."""

import numpy as np
from anyascii import anyascii
from cleanco.clean import custom_basename, prepare_default_terms
from peer import LEFT, RIGHT, THREADS, read_names, work_per_left_name, write_links
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

LEGAL_FORMS = prepare_default_terms()


def cleaned(name: str) -> str:
    return (custom_basename(anyascii(name), LEGAL_FORMS) or name).lower()


left, right = read_names(LEFT), read_names(RIGHT)
vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), preprocessor=cleaned, dtype=np.float32)
index = vectorizer.fit_transform(right).T.tocsr()
with work_per_left_name():
    best = sp_matmul_topn(vectorizer.transform(left), index, top_n=1, threshold=0.2, n_threads=THREADS)
    write_links((left[row], right[column]) for row, column in zip(*best.nonzero(), strict=True))
