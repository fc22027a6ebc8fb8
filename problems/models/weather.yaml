# A three-state Markov chain of daily weather.
kind: markov-chain
states: [Sunny, Rainy, Cloudy]
initial: [0.5, 0.3, 0.2]
transition:
  Sunny: [0.7, 0.2, 0.1]
  Rainy: [0.3, 0.4, 0.3]
  Cloudy: [0.4, 0.3, 0.3]
