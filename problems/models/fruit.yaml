# Gaussian Naive Bayes: lemons and oranges, by width and height in millimeters.
kind: naive-bayes
class: fruit
features: {width: gaussian, height: gaussian}
data:
  - [width, height, fruit]
  - [56, 78, lemon]
  - [58, 86, lemon]
  - [60, 74, lemon]
  - [62, 90, lemon]
  - [64, 82, lemon]
  - [66, 70, orange]
  - [70, 76, orange]
  - [74, 72, orange]
  - [78, 78, orange]
