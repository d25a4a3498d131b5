"""Joins on Spark. Spark moves rows between shards; the embedded matcher decides everything."""
