kind: naive-bayes
class: loan
data: loans.csv
features: {home: categorical, debt: categorical, income: gaussian, note: multinomial}
smoothing: 1
variance: unbiased
