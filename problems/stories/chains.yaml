# Things that move among four states. A problem takes the first few, so each list starts with a pair.
- {title: Rental bikes, setting: "Each day, a rental bike ends up at one of the city's stations.", states: [Park, Harbor, Campus, Market]}
- {title: Lunch, setting: "A student chooses each day's lunch with only yesterday's in mind.", states: [pizza, salad, soup, curry]}
- {title: A playlist, setting: "A music app picks each song's genre from the genre of the song before.", states: [rock, jazz, folk, pop]}
- {title: The cat, setting: "Every hour, we note where the cat is.", states: [sofa, garden, kitchen, attic]}
- {title: Phone plans, setting: "Each year, a customer stays with a phone company or switches.", states: [Astra, Bolt, Cove, Dash]}
- {title: Getting to work, setting: "How a commuter travels on one day depends only on the day before.", states: [bus, bike, car, train]}
