"""The rules and the word table: what a model knows before it has vectors."""
