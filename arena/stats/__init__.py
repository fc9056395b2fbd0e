"""From stored games to summaries, comparisons and ranks, in one pass and constant memory."""
