# Hidden states that tend to last. Each state's most typical observation stands in the same place.
- title: A machine on the line
  setting: Each hour, an inspector grades one part, but cannot see the state of the machine that made it.
  states: [tuned, faulty, worn]
  observations: [good, scrap, rough]
- title: A fitness tracker
  setting: Each minute, a wristband reads the pulse of its wearer, whose activity is hidden.
  states: [rest, run, walk]
  observations: [low, high, mid]
- title: A wireless link
  setting: Each second, a router sees what became of a packet, but not the state of the channel.
  states: [clear, jammed, busy]
  observations: [fast, lost, slow]
- title: A robot in the dark
  setting: After each move, a robot feels the floor, but cannot see which room it is in.
  states: [hall, lounge, bath]
  observations: [wood, rug, tile]
- title: A friend abroad
  setting: Each day, a friend tells you what she did, but not what the weather was.
  states: [sun, rain, cloud]
  observations: [swim, read, shop]
