kind: bayes-net
variables:
  R: {name: Rain, p: r}
  G: {name: Game, p: 30%}
  T:
    states: [light, medium, heavy]
    parents: [R, G]
    p:
      true, true: [0.1, 0.2, 0.7]
      true, false: [0.2, 0.5]
      false, true: [1/3, 1/3]
      false, false: {light: 0.7, medium: 0.2}
