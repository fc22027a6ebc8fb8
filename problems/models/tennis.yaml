# Naive Bayes on Quinlan's fourteen days: is the weather right for tennis?
kind: naive-bayes
class: play
classes: [yes, no]
data:
  - [outlook, temperature, humidity, wind, play]
  - [sunny, hot, high, weak, no]
  - [sunny, hot, high, strong, no]
  - [overcast, hot, high, weak, yes]
  - [rainy, mild, high, weak, yes]
  - [rainy, cool, normal, weak, yes]
  - [rainy, cool, normal, strong, no]
  - [overcast, cool, normal, strong, yes]
  - [sunny, mild, high, weak, no]
  - [sunny, cool, normal, weak, yes]
  - [rainy, mild, normal, weak, yes]
  - [sunny, mild, normal, strong, yes]
  - [overcast, mild, high, strong, yes]
  - [overcast, hot, normal, weak, yes]
  - [rainy, mild, high, strong, no]
