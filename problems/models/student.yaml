# A student's grade, SAT score and letter of recommendation (Koller and Friedman).
kind: bayes-net
variables:
  D: {name: Difficulty, states: [d0, d1], p: [0.6, 0.4]}
  I: {name: Intelligence, states: [i0, i1], p: [0.7, 0.3]}
  G:
    name: Grade
    states: [g1, g2, g3]
    parents: [I, D]
    p:
      i0, d0: [0.3, 0.4, 0.3]
      i0, d1: [0.05, 0.25, 0.7]
      i1, d0: [0.9, 0.08, 0.02]
      i1, d1: [0.5, 0.3, 0.2]
  S: {name: SAT, states: [s0, s1], parents: [I], p: {i0: [0.95, 0.05], i1: [0.2, 0.8]}}
  L:
    name: Letter
    states: [l0, l1]
    parents: [G]
    p: {g1: [0.1, 0.9], g2: [0.4, 0.6], g3: [0.99, 0.01]}
