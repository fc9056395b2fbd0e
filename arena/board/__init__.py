"""What games are played on: open grids, and maps with walls and marks. Importing it needs no NumPy."""
