# Hidden Markov models: filtering, smoothing and decoding.
title: "Homework 7: Hidden Markov models"
course: Probabilistic Reasoning
instructions: Show your work. Keep numbers exact until the last step.
seed: 2027
problems:
  - {type: hmm-filtering, difficulty: medium, points: 16}
  - {type: forward-backward, difficulty: medium, points: 18}
  - {type: viterbi, difficulty: medium, points: 16}
