# A gambler wins each $1 bet with probability p, and stops at $0 or $4.
kind: markov-chain
states: [0, 1, 2, 3, 4]
initial: [0, 0, 1, 0, 0]
transition:
  0: [1, 0, 0, 0, 0]
  1: [1-p, 0, p, 0, 0]
  2: [0, 1-p, 0, p, 0]
  3: [0, 0, 1-p, 0, p]
  4: [0, 0, 0, 0, 1]
