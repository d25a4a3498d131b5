"""The network over the signals, and the confidence formulas."""
