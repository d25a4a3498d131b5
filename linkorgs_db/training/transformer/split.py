"""Which aliases the transformer learns from, and which it is validated on."""

import pyarrow as pa

from linkorgs_db.papers.alias_pairs import AliasPairs
from linkorgs_db.papers.spelling import plain_text
from linkorgs_db.training.corpus import UNSPELLED_KINDS
from linkorgs_db.training.held_out import is_held_out


def split_by_organization(table: pa.Table) -> tuple[AliasPairs, AliasPairs]:
    """Training and validation pairs from (alias, url, count, kind). They share no organization and no alias.

    Where sources give one organization different URLs, a further column, `organization`, unites them.
    """
    urls = table["url"].to_pylist()
    organizations = table["organization"].to_pylist() if "organization" in table.column_names else urls
    unseen = {organization for organization, url in zip(organizations, urls, strict=True) if is_held_out(url)}
    columns = (table[column].to_pylist() for column in ("alias", "count", "kind"))
    counts = sorted(
        (text, organization, float(count))
        for organization, alias, count, kind in zip(organizations, *columns, strict=True)
        if kind not in UNSPELLED_KINDS and count > 0 and (text := plain_text(alias))
    )
    held_out = [row for row in counts if row[1] in unseen]
    held_out_aliases = {alias for alias, _, _ in held_out}
    training = [row for row in counts if row[0] not in held_out_aliases]
    return AliasPairs.from_counts(training), AliasPairs.from_counts(held_out)
