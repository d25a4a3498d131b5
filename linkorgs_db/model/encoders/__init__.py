"""Encoders that SQL cannot run: the papers' transformer, pretrained text models, and users' own vectors."""
