{% include "replay.js" +%}
for (const episode of document.querySelectorAll(".episode")) animateEpisode(episode, episode);
