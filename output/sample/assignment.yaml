# The source of the README's pictures; `make pictures` redraws them.
title: Homework 2
course: Probabilistic Reasoning
seed: 3
problems:
  - {type: enumeration, difficulty: easy, points: 10}
