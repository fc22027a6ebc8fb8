# A word chain fitted to eight short sentences about a harbor.
kind: markov-chain
start: 1
order: 1
text:
  - The boat leaves the harbor. The wind fills the sail.
  - A gull follows the boat. The boat follows the wind.
  - The tide turns. The wind turns the boat.
  - A gull leaves the sail. The tide fills the harbor.
