# A burglary or an earthquake sets off an alarm (Pearl; Russell and Norvig).
kind: bayes-net
variables:
  B: {name: Burglary, p: 0.001}
  E: {name: Earthquake, p: 0.002}
  A:
    name: Alarm
    parents: [B, E]
    p:
      true, true: 0.95
      true, false: 0.94
      false, true: 0.29
      false, false: 0.001
  J: {name: JohnCalls, parents: [A], p: {true: 0.9, false: 0.05}}
  M: {name: MaryCalls, parents: [A], p: {true: 0.7, false: 0.01}}
