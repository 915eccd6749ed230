theme: games
languages: [en, zh]
entities: Alchemists in a board game.
time: Rounds.
events: Gathering herbs, brewing potions, selling potions at a price, giving herbs to another player, and paying to raise one's rank. A mishap lowers a rank.
variables: Each alchemist's herbs, potions, coins and rank.
constraints: >
  A satchel holds 30 herbs. A potion takes five herbs less the rank, which runs from 1 to 3. A shelf holds 12 potions.
  A new rank costs 40 coins times the present one.
validity: Moves shown while teaching the rules, and moves that are only thought aloud, do not count.
noise: Table talk and boasts.
difficulty: From 3 alchemists to 9.
questions: All four variables. The rank is never added up.
answers: By replaying the log.
