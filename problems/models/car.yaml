# A car needs a charged battery and gas to start.
kind: bayes-net
variables:
  B: {name: Battery, p: 0.95}
  G: {name: Gas, p: 0.9}
  S:
    name: Start
    parents: [B, G]
    p:
      true, true: 0.99
      true, false: 0
      false, true: 0.05
      false, false: 0
