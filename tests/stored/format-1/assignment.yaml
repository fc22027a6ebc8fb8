title: Final exam
course: CS 171
due: March 3
instructions: Show *all* work for $P(B)$.
seed: 2027
notation: berkeley
paper: a4
problems:
  - id: traffic
    title: Traffic
    model: traffic.yaml
    show: [legend, graph, tables]
    text: A game is on with probability {{ value("P(G=true)") }}.
    parts:
      - P(R=true | T=heavy)
      - {ask: P(R | T=heavy), set: {r: 1/4}, method: elimination, order: [G], points: 3}
      - {text: Why?, solution: Rain slows cars., rubric: Names a cause., space: 3cm, points: 2}
  - {model: loans.yaml, parts: ['P(loan | home=rented, income=45, note="new job")', estimates]}
  - {model: weather, randomize: true, parts: [power(2), sample(5)]}
  - {type: absorption, difficulty: medium}
  - {type: belief-propagation, difficulty: medium}
  - {type: chain-classes, difficulty: medium}
  - {type: chain-steps, difficulty: medium}
  - {type: d-separation, difficulty: medium}
  - {type: decision-boundary, difficulty: medium}
  - {type: draw-network, difficulty: medium}
  - {type: elimination-order, difficulty: medium}
  - {type: enumeration, difficulty: medium}
  - {type: estimate-tables, difficulty: medium}
  - {type: explaining-away, difficulty: medium}
  - {type: factorization, difficulty: medium}
  - {type: forward-backward, difficulty: medium}
  - {type: gaussian-naive-bayes, difficulty: medium}
  - {type: hmm-filtering, difficulty: medium}
  - {type: joint-entry, difficulty: medium}
  - {type: markov-blanket, difficulty: medium}
  - {type: most-likely, difficulty: medium}
  - {type: naive-bayes, difficulty: medium}
  - {type: ordering, difficulty: medium}
  - {type: parameter-count, difficulty: medium}
  - {type: spot-the-error, difficulty: medium}
  - {type: stationary, difficulty: medium}
  - {type: symbolic-posterior, difficulty: medium}
  - {type: text-classification, difficulty: medium}
  - {type: text-generator, difficulty: medium}
  - {type: variable-elimination, difficulty: medium}
  - {type: viterbi, difficulty: medium}
