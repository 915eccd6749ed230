theme: sport
languages: [en, zh]
entities: Cars in an endurance race.
time: Race minutes.
events: A stint of some laps, a fast stint, refuelling, a tyre change, and a penalty of some laps.
variables: Each car's fuel, tyre wear, laps counted and pit stops.
constraints: >
  A lap uses 3 litres and adds 2 to the wear, and a fast lap 4 and 5. Fuel stays from 0 to 90 and wear at most 100.
  Tyres may be changed only from a wear of 40. Refuelling and a tyre change are each a pit stop. Laps never go below 0.
validity: Simulator runs, timing tests and strategy drafts do not count.
noise: Commentators' guesses and radio chatter.
difficulty: From 3 cars to 9.
questions: All four variables.
answers: By replaying the log.
