theme: scheduling
languages: [en, zh]
entities: Flight crews, and the four airports that they fly between.
time: Days and hours.
events: A crew flies a duty of some hours to an airport, rests, travels there as passengers, stands by, or takes leave.
variables: Each crew's present airport, duty hours since its last full rest, total hours flown, and leave hours earned.
constraints: >
  A crew cannot fly or travel to where it already is, or pass 14 duty hours. Travelling and standing by count half,
  rounded up. A rest of 10 hours or more clears the duty hours, and a shorter one takes off half its length. Flying earns
  an hour of leave for every three, and leave cannot be overdrawn.
validity: Simulator sessions, roster drafts and system tests do not count.
noise: Weather talk and swap wishes.
difficulty: From 3 crews to 9. All airports always take part.
questions: All four variables.
answers: By replaying the log.
