"""The alias directory: loading sources, bridging them, and clustering the result."""

METHODS = ("markov", "bipartite")
