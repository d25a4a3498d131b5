"""The sections of `linkorgs status`. Each module has ORDER and `facts(database)`, giving (label, text)."""
