# Tiny corpora. Each class has three words that are typical of it; `common` suits both,
# and `unknown` never comes up in training.
- title: A spam filter
  text: A filter learns from these labeled subject lines.
  target: mail
  words: {spam: [free, cash, prize], ham: [lunch, notes, exam]}
  common: today
  unknown: hello
- title: Film reviews
  text: These short reviews have been labeled by how the viewer felt.
  target: review
  words: {liked: [fun, clever, moving], disliked: [dull, slow, silly]}
  common: plot
  unknown: sequel
- title: Sorting headlines
  text: A news site has filed these headlines by section.
  target: section
  words: {sports: [goal, coach, match], politics: [vote, law, mayor]}
  common: win
  unknown: friday
- title: Help desk tickets
  text: A help desk has routed these tickets to its two teams.
  target: team
  words: {billing: [refund, card, fee], support: [crash, login, bug]}
  common: help
  unknown: urgent
