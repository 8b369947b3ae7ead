"""Both papers' experiments on Corel-5k."""
