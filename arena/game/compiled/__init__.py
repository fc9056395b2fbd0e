"""The compiled engine. A thousand games are in flight, and each node is one vector loop over all of them."""
