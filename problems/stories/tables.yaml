# Small tables for Naive Bayes. A feature's values run from the one most typical of the first
# class to the one most typical of the second. The first feature has three, the others two.
- title: The ferry
  text: A harbor master notes each morning's conditions, and whether the ferry sailed.
  target: ferry
  classes: [sails, waits]
  features:
    sea: [calm, choppy, rough]
    sky: [clear, foggy]
    wind: [light, strong]
    tide: [high, low]
- title: Loan decisions
  text: A bank has records of past borrowers, and of how each loan ended.
  target: loan
  classes: [repaid, lost]
  features:
    income: [high, middle, low]
    home: [owned, rented]
    job: [steady, casual]
    debt: [small, large]
- title: Ripe melons
  text: A grocer inspects some melons, then cuts each one open.
  target: melon
  classes: [ripe, unripe]
  features:
    spot: [yellow, cream, white]
    sound: [deep, sharp]
    stem: [dry, green]
    rind: [dull, shiny]
- title: Late parcels
  text: A courier keeps a log of its deliveries.
  target: parcel
  classes: [prompt, late]
  features:
    route: [city, suburb, rural]
    roads: [dry, icy]
    size: [small, bulky]
    season: [quiet, busy]
