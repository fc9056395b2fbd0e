"""The game: its rules, its randomness, and the two engines that play it."""
