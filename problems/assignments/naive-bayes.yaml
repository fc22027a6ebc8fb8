# Naive Bayes: tables, text, measurements and decision boundaries.
title: Naive Bayes
course: Introduction to Machine Learning
instructions: Show your work. Give exact fractions where you can, and otherwise four significant digits.
seed: 2027
problems:
  - {type: naive-bayes, difficulty: medium, points: 18}
  - {type: text-classification, difficulty: medium, points: 8}
  - {type: gaussian-naive-bayes, difficulty: easy, points: 12}
  - {type: decision-boundary, difficulty: medium, points: 14}
