# Rain or a sprinkler wets the grass (Russell and Norvig).
kind: bayes-net
variables:
  C: {name: Cloudy, p: 0.5}
  S: {name: Sprinkler, parents: [C], p: {true: 0.1, false: 0.5}}
  R: {name: Rain, parents: [C], p: {true: 0.8, false: 0.2}}
  W:
    name: WetGrass
    parents: [S, R]
    p:
      true, true: 0.99
      true, false: 0.9
      false, true: 0.9
      false, false: 0
