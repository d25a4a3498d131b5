"""Work that follows a change of model, in its transaction. Each module has ORDER and `run(database)`."""
