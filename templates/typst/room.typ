#block(breakable: false, above: 0pt, height: << centimetres >>cm)
