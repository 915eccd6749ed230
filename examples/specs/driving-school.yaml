theme: education
languages: [en, zh]
entities: Branches of a driving school.
time: Days and hours.
events: Learners enrol, pass the theory test, pass the road test, let their theory pass lapse, or transfer to another branch.
variables: Each branch's fixed places, learners in theory, learners on the road, and licences earned.
constraints: >
  Learners of both stages together never exceed the places. Passing theory moves learners to the road, where at most
  15 can be. A lapse moves them back. Only learners in theory can transfer.
validity: Mock tests, software trials and draft lists do not count.
noise: Enquiries and talk about cars.
difficulty: From 3 branches to 9.
questions: The three variables that change.
answers: By replaying the log.
