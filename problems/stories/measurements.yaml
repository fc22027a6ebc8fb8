# Two classes and two measurements, with a typical value of each in each class.
# The values are small because students square them, and 4 apart so that a case fits between.
- title: Two kinds of finch
  text: A biologist measures the length and the depth of each finch's beak, in millimeters.
  target: finch
  classes: [tree, ground]
  features: {length: [14, 18], depth: [10, 14]}
- title: Fallen leaves
  text: A botanist measures the width of each leaf and the length of its stalk, in centimeters.
  target: leaf
  classes: [maple, plane]
  features: {width: [13, 17], stalk: [14, 10]}
- title: Worn bearings
  text: A sensor reports how far each bearing's heat (in degrees) and noise (in decibels) exceed the room's.
  target: bearing
  classes: [good, worn]
  features: {heat: [11, 15], noise: [15, 19]}
- title: Two kinds of fish
  text: A camera measures the length and the girth of each fish, in centimeters.
  target: fish
  classes: [trout, perch]
  features: {length: [26, 22], girth: [12, 16]}
