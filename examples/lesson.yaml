title: Swings and springs
audience: pupils of about fourteen
language: en
theme: { background: "#fffbf5", text: "#1c1917", accent: "#b45309" }
scenes:
  - topic: What is an oscillation?
    intent: name the period and the amplitude, with three everyday examples
  - kind: simulation
    topic: The simple pendulum
    intent: see that the period depends on the length, and not on the mass
    variables: [length in metres, mass in kilograms]
    checks:
      - { type: formula, read: period, formula: 2 * PI * sqrt(length / 9.81), at: [{ length: 0.5 }, { length: 2 }] }
  - kind: game
    topic: Match the period
    intent: choose the length that gives a pendulum a wanted period
