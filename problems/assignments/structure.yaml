# What a network's graph says: independence, blankets, orders of variables, and messages.
title: "Homework 5: The structure of Bayesian networks"
course: Probabilistic Reasoning
instructions: Give a reason for every answer. Keep numbers exact until the last step.
seed: 2027
problems:
  - {type: d-separation, difficulty: medium, points: 12}
  - {type: markov-blanket, difficulty: medium, points: 5}
  - {type: ordering, difficulty: medium, points: 7}
  - {type: elimination-order, difficulty: easy, points: 6}
  - {type: explaining-away, difficulty: easy, points: 9}
  - {type: belief-propagation, difficulty: easy, points: 10}
  - id: student
    title: A letter of recommendation
    model:
      kind: bayes-net
      joint: P(D) P(I) P(G | D, I) P(S | I) P(L | G)
    text: >
      A course's difficulty $D$ and a student's intelligence $I$ bear on the grade $G$, the test
      score $S$ and the letter $L$. Each is high or low.
    show: [joint]
    parts:
      - {ask: graph, points: 2}
      - {ask: "independent(D; S | L)", points: 2}
      - {ask: "reorder(L, S, G, I, D)", points: 4}
