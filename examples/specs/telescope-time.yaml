theme: science
languages: [en, zh]
entities: Research programmes that share an observatory.
time: Days and hours.
events: Hours are granted, used to observe, or lent to another programme. Raw frames are reduced. A paper is submitted.
variables: Each programme's hours left, raw frames, reduced frames and papers.
constraints: >
  A programme holds 40 hours at most. An hour gives six raw frames, and at most 120 can wait. Reducing keeps two frames
  in three, rounded down. A paper uses up 30 reduced frames. A lender must keep 5 hours.
validity: Dry runs, pipeline tests and unsent proposals do not count.
noise: Forecasts and conference talk.
difficulty: From 3 programmes to 9.
questions: All four variables.
answers: By replaying the log.
