theme: finance
languages: [en, zh]
entities: Small businesses with a revolving credit line.
time: Days and hours.
events: Drawing, repaying, charging interest at a given percentage, raising the limit, and lowering it.
variables: Each business's limit, principal owed, interest owed, and total interest paid.
constraints: >
  Principal never exceeds the limit. A business that owes more than a set amount of interest cannot draw. A repayment
  goes to interest first and then to principal, and cannot exceed what is owed. Interest is rounded down. The limit
  stays between a floor and a ceiling.
validity: Quotations, system tests and unsigned drafts do not count.
noise: Credit reviews, rumours and questions about rates.
difficulty: From 3 businesses to 9.
questions: All four variables.
answers: By replaying the log.
