"""What one piece of work may cost. Past a limit, the file or the step is refused at once."""

LONGEST_WORK = 500_000  # characters
MOST_STEPS = 2_000
MOST_EXPANDED = 200_000  # tokens that macros may add
DEEPEST_NESTING = 40  # brackets, braces, sums, and names defined by names
LONGEST_EXPRESSION = 5_000  # tokens
LONGEST_NUMBER = 20_000  # digits
MOST_TERMS = 4_096  # in one sum or product
MOST_OPERATIONS = 200_000  # to work out one step
MOST_CASES = 256  # combinations of states for which a step is tested; past it, a sample
LARGEST_VALUE_BITS = 200_000
LARGEST_EXPONENTIAL = 10**9  # the argument of exp
