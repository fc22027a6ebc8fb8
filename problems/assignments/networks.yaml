# Inference in Bayesian networks, from the factorization to a symbolic posterior.
title: "Homework 4: Bayesian networks"
course: Probabilistic Reasoning
instructions: Show your work. Keep numbers exact until the last step.
seed: 2027
problems:
  - {type: joint-entry, difficulty: medium, points: 7}
  - {type: enumeration, difficulty: medium, points: 10}
  - {type: variable-elimination, difficulty: medium, points: 15}
  - {type: symbolic-posterior, difficulty: medium, points: 12}
  - id: alarm
    title: The burglar alarm
    model: burglary
    text: Your alarm reacts to burglars, and sometimes to earthquakes. Two neighbors may call you.
    parts:
      - {ask: "P(B=true | J=true, M=true)", text: Both neighbors call., order: [A, E], points: 4}
      - text: Both calls are good evidence of an alarm. Why is a burglary still unlikely?
        solution: >
          Burglaries are so rare, $P(b) = 0.001$, that most alarms and calls have other causes.
        rubric: Names the low prior.
        points: 2
