"""Decision trees: the kinds of node, and every built-in node. Nothing here imports Numba or pandas."""
