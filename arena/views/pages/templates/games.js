{% for script in ("player.js", "grid.js", "replay.js") %}
{% include script +%}
{% endfor %}
for (const episode of document.querySelectorAll(".episode")) animateEpisode(episode, episode);
