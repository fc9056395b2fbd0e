"""When a run that plays until it is sure may stop, and what it pays for having that choice."""

from arena.settings.values import Settings

FIRST_LOOK = 128


def looks(games: int) -> list[int]:
    """The numbers of games, short of `games`, after which the verdicts are looked at."""
    return [FIRST_LOOK << look for look in range(((games - 1) // FIRST_LOOK).bit_length())]


def look_penalty(settings: Settings, games: int) -> float:
    """The factor on p-values after so many games. Its reciprocals, over any number of looks, add up to less than 1."""
    earlier = len(looks(games))
    return (earlier + 5) * (earlier + 6) / 5 if settings.until_sure else 1
