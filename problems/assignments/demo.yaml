# One problem from each family of models; `make demo` builds this.
title: "Homework 4: Probabilistic models"
course: Probabilistic Reasoning
instructions: Show your work. Keep numbers exact until the last step.
seed: 2027
problems:
  - {type: d-separation, difficulty: easy, points: 8}
  - {type: variable-elimination, difficulty: medium, points: 15}
  - {type: naive-bayes, difficulty: easy, points: 12}
  - {type: stationary, difficulty: medium, points: 10}
  - {type: hmm-filtering, difficulty: easy, points: 10}
