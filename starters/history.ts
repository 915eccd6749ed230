import { defineHistory } from "gymsmith";

const MOST_SEATS = 40;
const team = { is: "team", label: "team" } as const;

/**
 * A small simulator. Gymsmith writes logs of it with corrections and noise, asks questions about them at five levels,
 * and works out each answer by replay. Every value is a whole number, and an entity is its index.
 */
export default defineHistory({
  name: "starter",
  theme: "software",
  summary: "teams that buy, pass on and give up licence seats",
  setting:
    "This is the log of a company's software licences. Each team holds seats, and pays for them from its own budget.",

  // A task draws its cast from these names: 3 at level 1, and 9 at level 5.
  entities: {
    team: {
      noun: ["team", "teams"],
      names: "Atlas, Birch, Comet, Delta, Ember, Fjord, Garnet, Harbor, Indigo, Juniper",
    },
  },
  variables: {
    seats: { of: "team", label: "seat count", start: [5, 25] },
    budget: { of: "team", label: "budget", start: [20, 90] },
  },
  // Checked after every event. The guards must keep it true.
  invariant: ({ seats, budget }) => seats.every((n) => n >= 0 && n <= MOST_SEATS) && budget.every((n) => n >= 0),

  // The policy reads `rule`, so it must say all that `allowed` and `apply` do. Each `say` names every field.
  events: (event) => [
    event({
      name: "purchase",
      fields: { team, n: { is: [1, 12], label: "number of seats" } },
      rule: `Adds the seats to the team's seat count, and takes 3 for each from its budget. Refused if the budget is too small, or if the seat count would exceed ${MOST_SEATS}.`,
      allowed: ({ seats, budget }, { team, n }) => budget[team] >= 3 * n && seats[team] + n <= MOST_SEATS,
      apply({ seats, budget }, { team, n }) {
        seats[team] += n;
        budget[team] -= 3 * n;
      },
      say: ["{team} bought {n|seat|seats}", "an order of {n|seat|seats} was placed for {team}"],
    }),
    event({
      name: "handover",
      fields: {
        from: { is: "team", label: "giver" },
        to: { is: "team", label: "receiver" },
        n: { is: [1, 12], label: "number of seats" },
      },
      rule: `Moves the seats from the giver to the receiver. Refused if the giver has too few, or if the receiver's seat count would exceed ${MOST_SEATS}.`,
      allowed: ({ seats }, { from, to, n }) => seats[from] >= n && seats[to] + n <= MOST_SEATS,
      apply({ seats }, { from, to, n }) {
        seats[from] -= n;
        seats[to] += n;
      },
      say: ["{from} handed {n|seat|seats} to {to}", "{to} took over {n|seat|seats} from {from}"],
    }),
    event({
      name: "resale",
      fields: { team, n: { is: [1, 12], label: "number of seats" } },
      rule: "Takes the seats from the team's seat count, and adds 3 for each to its budget. Refused if the team has too few.",
      allowed: ({ seats }, { team, n }) => seats[team] >= n,
      apply({ seats, budget }, { team, n }) {
        seats[team] -= n;
        budget[team] += 3 * n;
      },
      say: ["{team} sold {n|seat|seats} back", "the vendor took back {n|seat|seats} from {team}"],
    }),
  ],

  // Records that look like events, and change nothing.
  voids: ["test of the portal, not real: {event}", "draft, never sent: {event}"],
  noise: ["{team} asked what {n} more seats would cost", "{team} has a new manager"],
});
