"""The Python interface, which `linkorgs_db` exports."""
