# Smoking, two lung diseases and their signs (adapted from Lauritzen and Spiegelhalter).
kind: bayes-net
variables:
  S: {name: Smoking, p: 0.5}
  C: {name: Cancer, parents: [S], p: {true: 0.1, false: 0.01}}
  B: {name: Bronchitis, parents: [S], p: {true: 0.6, false: 0.3}}
  X: {name: X-ray, parents: [C], p: {true: 0.98, false: 0.05}}
  D:
    name: Dyspnea
    parents: [C, B]
    p:
      true, true: 0.9
      true, false: 0.7
      false, true: 0.8
      false, false: 0.1
