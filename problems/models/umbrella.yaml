# Russell and Norvig's HMM: is it raining, given whether an umbrella (U) or none (N) is seen?
kind: hmm
states: [rain, dry]
initial: [0.5, 0.5]
transition:
  rain: [0.7, 0.3]
  dry: [0.3, 0.7]
observations: [U, N]
emission:
  rain: [0.9, 0.1]
  dry: [0.2, 0.8]
