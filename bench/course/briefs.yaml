# Each page of `first` is written from scratch and indexed. Its twin in `near` is then made both ways.
# `far` has no near page, and must be written from scratch.
slides:
  - {
      topic: Why seasons happen,
      audience: pupils of about twelve,
      intent: "the tilt of the axis, not the distance from the Sun, makes the seasons",
      points:
        [
          "the axis leans by 23.4 degrees",
          "hours of daylight in London: March 12, June 16.5, September 12, December 8",
        ],
    }
  - {
      topic: Bayes' rule and a medical test,
      audience: first-year students,
      intent: a positive test for a rare disease is usually wrong,
      points: ["the formula", "1% have the disease, the test finds 90% of them, and 9% of the healthy test positive"],
    }
  - {
      topic: How a bill becomes law in the UK,
      audience: a citizenship class,
      intent: "the stages in order, with what happens at each",
    }
  - {
      topic: 光合作用,
      language: zh,
      audience: 初中学生,
      intent: 说明光合作用的原料、条件和产物,
      points: [反应式, 光反应与暗反应的对比表],
    }
first:
  - {
      kind: simulation,
      topic: The simple pendulum,
      intent: see how the period of an oscillation depends on length and gravity,
      variables: [length, gravity, damping],
      edit: { select: h1, say: Change the title to "Swinging pendulums" },
    }
  - {
      kind: simulation,
      topic: Foxes and rabbits,
      intent: watch two populations rise and fall in cycles over time,
      variables: [birth rate, predation rate, death rate],
      edit: { select: "#start", say: Make this button green with white text },
    }
  - {
      kind: learning,
      topic: Solving a linear equation,
      intent: "solve 3x + 5 = 20 step by step, doing the same to both sides, then check the answer",
      edit: { select: h1, say: Centre the title and make it larger },
    }
  - {
      kind: learning,
      topic: Bubble sort,
      intent: "follow a sorting algorithm step by step on a short list, counting comparisons and swaps",
      edit: { select: "#next", say: Give this button a tooltip that says what it does },
    }
  - {
      kind: diagram,
      topic: The water cycle,
      intent: "follow water round its cycle through the atmosphere, the land and the ocean",
      edit: { select: h1, say: "Add a subtitle under the title: The same water, again and again" },
    }
  - {
      kind: diagram,
      topic: Parts of an animal cell,
      intent: learn what each organelle of the cell does,
      edit: { select: h1, say: Make the title dark purple },
    }
  - {
      kind: game,
      topic: Comparing fractions,
      intent: "pick the larger of two fractions, round after round, with an explanation after each answer",
      edit: { select: "#hint", say: Give this button fully rounded corners },
    }
  - {
      kind: game,
      topic: Acid or base,
      intent: "sort everyday substances into groups by their chemistry, with an explanation after each answer",
      edit: { select: h1, say: Change the title to "The pH challenge" },
    }
  - {
      kind: 3d,
      topic: The shape of methane,
      intent: turn a molecule and see its atoms and bond angles,
      edit: { select: h1, say: "Add the formula CH4 to the title, with a subscript" },
    }
  - {
      kind: 3d,
      topic: The inner planets,
      intent: watch four planets orbit the Sun at their own distances and periods,
      variables: [speed],
      edit: { select: "#view-note", say: Set this paragraph in italics },
    }
  - {
      kind: code,
      topic: Summing an array,
      intent: "write a JavaScript function with a loop that adds up an array, and pass the tests",
      edit: { select: textarea, say: Make the editor's text larger },
    }
  - {
      kind: code,
      topic: Reversing a string,
      intent: "write a JavaScript function that reverses the characters of a string, and pass the tests",
      edit: { select: "#run", say: Make this button's label bold and upper case },
    }
near:
  - {
      kind: simulation,
      topic: A mass on a spring,
      intent: see how the period of an oscillation depends on mass and stiffness,
      variables: [mass, stiffness, damping],
    }
  - {
      kind: simulation,
      topic: Sharks and fish,
      intent: see how fishing shifts the cycles of predator and prey populations,
      variables: [birth rate, predation rate, fishing rate],
    }
  - {
      kind: learning,
      topic: Solving a linear inequality,
      intent: "solve 7 - 2x > 1 step by step on both sides, see why the sign turns, then check the answer",
    }
  - {
      kind: learning,
      topic: Selection sort,
      intent: "follow the algorithm step by step as it sorts a short list, counting comparisons and swaps",
    }
  - {
      kind: diagram,
      topic: The carbon cycle,
      intent: "follow carbon round its cycle through the atmosphere, plants, soil and ocean",
    }
  - {
      kind: diagram,
      topic: Parts of a plant cell,
      intent: learn what each organelle does and which of them an animal cell lacks,
    }
  - {
      kind: game,
      topic: Comparing decimals and fractions,
      intent: "pick the larger of a decimal and a fraction, with an explanation after each round",
    }
  - {
      kind: game,
      topic: "Element, compound or mixture",
      intent: "sort everyday substances into three groups, with an explanation after each answer",
    }
  - {
      kind: 3d,
      topic: The shape of ammonia,
      intent: "turn a molecule and see its atoms, its lone pair and its bond angles",
    }
  - {
      kind: 3d,
      topic: The moons of Jupiter,
      intent: watch four moons orbit their planet at their own distances and periods,
      variables: [speed],
    }
  - {
      kind: code,
      topic: The largest number in an array,
      intent: "write a JavaScript function with a loop that finds the maximum of an array, and pass the tests",
    }
  - {
      kind: code,
      topic: Spotting a palindrome,
      intent: "write a JavaScript function that tells whether a string reads the same in reverse, and pass the tests",
    }
far:
  - {
      kind: simulation,
      topic: Refraction at a glass surface,
      intent: bend a ray of light and find the critical angle,
      variables: [angle, refractive index],
    }
  - { kind: learning, topic: Writing a haiku, intent: build a poem line by line and count its syllables }
  - { kind: diagram, topic: The Roman Republic, intent: "see how consuls, senate and assemblies checked each other" }
  - { kind: game, topic: Reading treble clef notes, intent: name each note on the stave before the time runs out }
  - { kind: 3d, topic: The simple pendulum, intent: see how the period of an oscillation depends on length and gravity }
  - { kind: code, topic: Joining two SQL tables, intent: query customers with their orders }
