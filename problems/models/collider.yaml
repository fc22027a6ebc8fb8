# A common effect: A → B ← C.
kind: bayes-net
variables:
  A: {p: 0.3}
  B:
    parents: [A, C]
    p:
      true, true: 0.95
      true, false: 0.8
      false, true: 0.7
      false, false: 0.1
  C: {p: 0.2}
