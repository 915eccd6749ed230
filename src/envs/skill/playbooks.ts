/** For each mechanism family, the method that finds its best plan. */

const PRODUCTION = `Write down the constraints first: labour and machine hours in each period, and the one budget over all periods. The
periods are tied only by the budget, so filling the early ones greedily is wrong.`;

const SCHEDULING = "A pass takes the first listed job, so name every job in the plan.";

export const PLAYBOOKS: Record<string, string> = {
  knapsack: `Ratios of profit to cost mislead, since hours and money bind differently.
1. For each period, go through every set of rows whose hours fit, and keep the best profit for each total cost.
2. Combine the periods by dynamic programming over the budget spent so far.
3. Walk back from the best total to get one set for each period.`,
  lp: `${PRODUCTION}
1. Take one variable for each row and period, with that period's profit as its coefficient.
2. Every constraint is "at most" with a positive limit, so the simplex method can start at zero. Use \`fractions.Fraction\` and Bland's rule.
3. Round each amount down to six decimals.`,
  qp: `${PRODUCTION}
1. Put a price on each constraint. At given prices, each amount is the one at which its marginal profit equals the price of what it uses, or 0.
2. Take the constraints in turn, and set each price by bisection to the least, 0 or more, at which that constraint holds.
3. Repeat until no price moves by 1e-12. Round each amount down to six decimals.`,
  inventory: `Ordering each period's demand pays the fee too often, and one big order pays too much holding.
1. Go through every set of periods in which an order is placed. That fixes the fees.
2. For a given set the products are independent. For each, use dynamic programming over period and stock, up to the cap, with orders only in those periods.
3. Losing a sale can be cheaper than holding for it, so let the recursion choose every quantity. Keep the best set.`,
  routing: `The nearest stop is seldom the best next one, and waiting a period can save a whole tour.
1. For every set of stops whose load fits, find the shortest tour by the Held-Karp recursion, in street distance.
2. Use dynamic programming over period and the set delivered so far. A move is a set that is released and fits, or the empty one.
3. Charge the fees of what still waits after each period, and the penalty after the last. Walk back for each tour's order.`,
  "weighted-completion": `Swapping two neighbours shows the rule: sort by weight divided by duration, highest first. Neither the shortest first
nor the heaviest first is best. ${SCHEDULING}`,
  tardiness: `No sorting rule is exact here, not even the earliest due date.
1. The time at which a set of jobs is finished does not depend on their order.
2. So use dynamic programming over sets: the best cost of a set is the least, over its last job, of the best cost of the rest plus that job's cost.
3. Walk back from the full set. ${SCHEDULING}`,
  "facility-location": `Adding the best next site again and again can end in a poor set.
1. Go through every set of sites, the empty one included.
2. A set costs its openings, and for each client the least of its service costs and the fallback.
3. Open the sites of the cheapest set, and then pass.`,
  negotiation: `With every reserve known there is nothing to haggle over.
1. A deal costs its reserve, and gains the value less the reserve.
2. Choose the sellers by a 0/1 knapsack over the cash. The ratio of gain to cost is not enough.
3. Offer exactly the reserve to each chosen seller, in the order listed.`,
  search: `With every value known, vetting has no use but to allow the hire.
1. For each row take the value less its cost. The highest value is often not the best.
2. Vet the best row, and hire it. If no row gains anything, pass.`,
  stopping: `With every offer known no threshold is needed.
1. An offer is worth its amount, less the cost of waiting for each row before it.
2. Sell to the row for which that is highest. The highest offer is often too late.`,
};
