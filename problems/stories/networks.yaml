# Causal stories. A problem takes a connected part of one, and draws numbers that follow its arrows.
#
# Each variable has a letter, what it means when true and when false, how often it is true if none
# of its causes is at work (rare, even or common), and the causes that raise or lower its chance.
# No variable has more than two causes, and causes come first. P is left for probability.
- title: A web shop
  setting: An engineer keeps a web shop running.
  variables:
    S: {true: a sale is on, false: no sale is on, rate: even}
    U: {true: an update was just installed, false: no update was just installed, rate: even}
    T: {true: traffic is heavy, false: traffic is light, rate: rare, raised: [S]}
    B: {true: the site has a bug, false: the site has no bug, rate: rare, raised: [U]}
    L: {true: pages load slowly, false: pages load quickly, rate: rare, raised: [T, B]}
    E: {true: the log shows errors, false: the log shows no errors, rate: rare, raised: [B]}
    C: {true: customers complain, false: no customer complains, rate: rare, raised: [L]}
    A: {true: an alert goes off, false: no alert goes off, rate: rare, raised: [L, E]}
    R: {true: revenue is high, false: revenue is low, rate: even, raised: [S], lowered: [L]}
- title: The morning commute
  setting: A student takes the bus to a morning lecture.
  variables:
    R: {true: it rains, false: it stays dry, rate: even}
    W: {true: there are roadworks, false: there are no roadworks, rate: rare}
    O: {true: the student oversleeps, false: the student gets up on time, rate: rare}
    A: {true: there is an accident, false: there is no accident, rate: rare, raised: [R]}
    U: {true: people carry umbrellas, false: nobody carries an umbrella, rate: rare, raised: [R]}
    J: {true: traffic is jammed, false: traffic flows, rate: rare, raised: [A, W]}
    N: {true: the radio warns of delays, false: the radio gives no warning, rate: rare, raised: [J]}
    L: {true: the student is late, false: the student is on time, rate: rare, raised: [J, O]}
    B: {true: the student has breakfast, false: the student skips breakfast, rate: common, lowered: [O]}
- title: At the clinic
  setting: A doctor sees a patient with breathing trouble.
  variables:
    W: {true: it is winter, false: it is not winter, rate: even}
    V: {true: the patient is vaccinated, false: the patient is not vaccinated, rate: even}
    F: {true: the patient has the flu, false: the patient does not have the flu, rate: rare, raised: [W], lowered: [V]}
    H: {true: the patient has hay fever, false: the patient has no hay fever, rate: even, lowered: [W]}
    C: {true: the patient is congested, false: the patient is not congested, rate: rare, raised: [F, H]}
    T: {true: the patient runs a temperature, false: the temperature is normal, rate: rare, raised: [F]}
    I: {true: the patient’s eyes itch, false: the patient’s eyes do not itch, rate: rare, raised: [H]}
    S: {true: the patient sleeps badly, false: the patient sleeps well, rate: rare, raised: [C, T]}
    M: {true: the patient misses work, false: the patient goes to work, rate: rare, raised: [T]}
- title: The orchard
  setting: A farmer looks back on a season in the apple orchard.
  variables:
    W: {true: the spring was wet, false: the spring was dry, rate: even}
    S: {true: the trees were sprayed, false: the trees were not sprayed, rate: even}
    F: {true: there was a late frost, false: there was no late frost, rate: rare}
    M: {true: the trees have mildew, false: the trees have no mildew, rate: rare, raised: [W], lowered: [S]}
    B: {true: the bees were active, false: the bees were scarce, rate: common, lowered: [W, F]}
    L: {true: the leaves are spotted, false: the leaves are clean, rate: rare, raised: [M]}
    H: {true: the hives are full of honey, false: the hives hold little honey, rate: rare, raised: [B]}
    C: {true: the crop is large, false: the crop is small, rate: even, raised: [B], lowered: [M]}
    G: {true: the farm makes a gain, false: the farm makes a loss, rate: rare, raised: [C]}
- title: A rover on Mars
  setting: Mission control studies the daily report of a Mars rover.
  variables:
    D: {true: a dust storm blows, false: the sky is clear, rate: rare}
    R: {true: the ground is rocky, false: the ground is smooth, rate: even}
    C: {true: the solar panels are covered, false: the solar panels are clean, rate: rare, raised: [D]}
    W: {true: a wheel is stuck, false: no wheel is stuck, rate: rare, raised: [R]}
    B: {true: the battery is low, false: the battery is charged, rate: rare, raised: [C, W]}
    H: {true: a motor runs hot, false: the motors stay cool, rate: rare, raised: [W]}
    I: {true: the images are blurred, false: the images are sharp, rate: rare, raised: [D, R]}
    S: {true: the signal is weak, false: the signal is strong, rate: rare, raised: [B]}
    G: {true: the rover reaches its goal, false: the rover stops short, rate: common, lowered: [B]}
- title: Card payments
  setting: A bank screens a card payment.
  variables:
    T: {true: the owner is traveling, false: the owner is at home, rate: rare}
    H: {true: it is the holiday season, false: it is not the holiday season, rate: rare}
    S: {true: the card is stolen, false: the card is not stolen, rate: rare, raised: [T]}
    F: {true: the payment is foreign, false: the payment is domestic, rate: rare, raised: [T, S]}
    L: {true: the amount is large, false: the amount is small, rate: rare, raised: [S, H]}
    W: {true: a wrong PIN is entered, false: the right PIN is entered, rate: rare, raised: [S]}
    A: {true: the bank raises an alert, false: the bank raises no alert, rate: rare, raised: [F, L]}
    B: {true: the card is blocked, false: the card stays open, rate: rare, raised: [A, W]}
    C: {true: the owner calls the bank, false: the owner does not call, rate: rare, raised: [B]}
- title: Exam week
  setting: A student sits the final exam of a course.
  variables:
    J: {true: the student has a job, false: the student has no job, rate: even}
    N: {true: the neighbors are noisy, false: the neighbors are quiet, rate: rare}
    L: {true: the student went to the lectures, false: the student skipped the lectures, rate: common, lowered: [J]}
    R: {true: the student is rested, false: the student is tired, rate: common, lowered: [J, N]}
    U: {true: the student understands the material, false: the student is confused, rate: rare, raised: [L]}
    H: {true: the homework was right, false: the homework was wrong, rate: rare, raised: [U]}
    C: {true: the student drinks coffee, false: the student drinks no coffee, rate: common, lowered: [R]}
    E: {true: the exam goes well, false: the exam goes badly, rate: rare, raised: [R, U]}
    G: {true: the final grade is high, false: the final grade is low, rate: rare, raised: [H, E]}
- title: The bakery
  setting: A baker takes the morning’s bread out of the oven.
  variables:
    Y: {true: the yeast is fresh, false: the yeast is old, rate: common}
    K: {true: the kitchen is cold, false: the kitchen is warm, rate: rare}
    H: {true: the oven runs hot, false: the oven runs true, rate: rare}
    D: {true: the dough rises, false: the dough stays flat, rate: even, raised: [Y], lowered: [K]}
    B: {true: the crust burns, false: the crust does not burn, rate: rare, raised: [H]}
    L: {true: the loaves are light, false: the loaves are dense, rate: rare, raised: [D]}
    A: {true: the smoke alarm sounds, false: the smoke alarm is silent, rate: rare, raised: [B]}
    S: {true: the bread sells out, false: some bread is left, rate: even, raised: [L], lowered: [B]}
    C: {true: the shop closes early, false: the shop stays open, rate: rare, raised: [S, A]}
- title: At the airport
  setting: A traveler has a flight with one connection.
  variables:
    S: {true: there is a storm, false: the weather is calm, rate: rare}
    H: {true: it is a holiday, false: it is a working day, rate: rare}
    T: {true: the plane has a fault, false: the plane has no fault, rate: rare}
    C: {true: the airport is crowded, false: the airport is quiet, rate: rare, raised: [S, H]}
    D: {true: the flight is delayed, false: the flight is on time, rate: rare, raised: [S, T]}
    Q: {true: the lines are long, false: the lines are short, rate: rare, raised: [C]}
    M: {true: the traveler misses the connection, false: the traveler makes the connection, rate: rare, raised: [D]}
    B: {true: the bag is lost, false: the bag arrives, rate: rare, raised: [C, M]}
    R: {true: the traveler asks for a refund, false: the traveler asks for no refund, rate: rare, raised: [M, B]}
