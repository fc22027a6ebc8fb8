# A common cause: A ← B → C.
kind: bayes-net
variables:
  A: {parents: [B], p: {true: 0.8, false: 0.1}}
  B: {p: 0.3}
  C: {parents: [B], p: {true: 0.7, false: 0.2}}
