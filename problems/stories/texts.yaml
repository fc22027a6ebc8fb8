# Words for sentences of the form "the/a subject verb [the/a object]".
- {title: At the harbor, subjects: [gull, sailor, seal], verbs: [sees, follows, passes], objects: [boat, ferry, seal]}
- {title: On the farm, subjects: [dog, goat, hen], verbs: [watches, chases, hears], objects: [cat, fox, hen]}
- {title: At the match, subjects: [coach, fan, player], verbs: [greets, calls, spots], objects: [referee, captain, player]}
- {title: A fairy tale, subjects: [queen, witch, knight], verbs: [finds, fools, meets], objects: [dragon, frog, knight]}
