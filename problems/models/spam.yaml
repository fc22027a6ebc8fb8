# A small spam filter: Naive Bayes on word counts, with add-one smoothing.
kind: naive-bayes
class: label
features: {body: multinomial}
smoothing: 1
data:
  - [body, label]
  - [Free money now, spam]
  - ["Win money, free prize", spam]
  - [Lunch meeting today, ham]
  - [Meeting notes, ham]
  - [Free for lunch today?, ham]
