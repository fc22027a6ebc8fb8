# A tree-shaped factor graph: four noisy pixels, of which neighbors tend to agree.
kind: factor-graph
variables:
  x1: {states: [0, 1]}
  x2: {states: [0, 1]}
  x3: {states: [0, 1]}
  x4: {states: [0, 1]}
factors:
  - {over: [x1], values: [1, 3]}
  - {over: [x4], values: [2, 1]}
  - over: [x1, x2]
    values: {"0, 0": 4, "0, 1": 1, "1, 0": 1, "1, 1": 4}
  - over: [x2, x3]
    values: {"0, 0": 3, "0, 1": 1, "1, 0": 1, "1, 1": 2}
  - over: [x2, x4]
    values: {"0, 0": 5, "0, 1": 2, "1, 0": 2, "1, 1": 5}
