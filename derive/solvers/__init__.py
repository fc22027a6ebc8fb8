"""Questions, and the worked derivations that answer them."""
