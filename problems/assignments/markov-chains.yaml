# Markov chains, from single steps to the long run, and a text generator.
title: "Homework 6: Markov chains"
course: Probabilistic Reasoning
instructions: Show your work. Keep numbers exact until the last step.
seed: 2027
problems:
  - {type: chain-steps, difficulty: medium, points: 14}
  - {type: chain-classes, difficulty: medium, points: 14}
  - {type: stationary, difficulty: medium, points: 14}
  - {type: absorption, difficulty: medium, points: 12}
  - {type: text-generator, difficulty: easy, points: 6}
