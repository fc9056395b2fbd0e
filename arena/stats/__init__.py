"""From stored games to summaries, comparisons and ranks, in two passes and constant memory."""
