# Three nodes in a row: A → B → C.
kind: bayes-net
variables:
  A: {p: 0.3}
  B: {parents: [A], p: {true: 0.8, false: 0.1}}
  C: {parents: [B], p: {true: 0.7, false: 0.2}}
