# Two classes and two measurements, with a typical value of each in each class.
- title: Two kinds of finch
  text: A biologist measures the beak and the tail of each finch, in millimeters.
  target: finch
  classes: [tree, ground]
  features: {beak: [12, 16], tail: [42, 46]}
- title: Sorting fruit
  text: A packing line measures the width and the height of each fruit, in millimeters.
  target: fruit
  classes: [lemon, orange]
  features: {width: [62, 66], height: [78, 74]}
- title: Worn bearings
  text: A sensor reports each bearing's heat, in degrees Celsius, and its noise, in decibels.
  target: bearing
  classes: [sound, worn]
  features: {heat: [40, 44], noise: [55, 59]}
- title: Two kinds of fish
  text: A camera measures the length and the girth of each fish, in centimeters.
  target: fish
  classes: [trout, bass]
  features: {length: [38, 34], girth: [20, 24]}
