"""From blocks of games to summaries, comparisons and ranks, in one pass. Nothing here touches the disk."""
