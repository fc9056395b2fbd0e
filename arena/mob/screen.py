"""The scene's size, pace and look, which the page and the window share."""

WIDTH, HEIGHT = 1280, 720
FRAME_RATE = 60
PLAYER_RADIUS, ENEMY_RADIUS = 10, 5
BACKGROUND = "#f4f6f8"
SHADES = {"red": "#d92d20", "blue": "#2470d4", "green": "#1f9d58", "yellow": "#f0b90b", "grey": "#8a93a0"}
